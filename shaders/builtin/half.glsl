// Rounds to the nearest float of 16 bits, ties to even. packHalf2x16 would not do: drivers round it as they please.
// The types are floats of one size and the unsigned integers of that size, and OVERFLOWS compares such floats.
highp FLOATS glshot_half(highp FLOATS x) {
  // The power of two at or below x, but no less than 2^-14, where the steps stop shrinking.
  highp UINTS power = max(floatBitsToUint(x) & 0x7f800000u, 0x38800000u);
  highp FLOATS steps = roundEven(x * uintBitsToFloat(0x84000000u - power));
  return steps * mix(uintBitsToFloat(power - 0x05000000u), uintBitsToFloat(UINTS(0x7f800000u)), OVERFLOWS);
}
