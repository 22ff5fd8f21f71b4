glshot_library(media)
target_link_libraries(glshot_media PUBLIC glshot_image)
