#pragma once

namespace glshot {

// Sets the environment variables that Mesa reads as it starts. No other thread may be running.
void configureDriver(int threads);

}  // namespace glshot
