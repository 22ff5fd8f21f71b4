// Goes before a Shadertoy pass. Each uniform has a line of its own, which is left out if the pass declares that name.
precision highp float;
precision highp int;

uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;  // iTime's name under WebGL 1
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform vec3 iChannelResolution[4];
uniform float iChannelTime[4];

layout(location = 0) out vec4 glshot_output;

vec2 glshot_pixelCentre() { return gl_FragCoord.xy; }

vec4 glshot_opaque(vec4 color) { return vec4(color.rgb, 1.0); }
