// WGSL's built-in functions on bits, for the CPU device, named as in library.wgsl.

fn firstLeadingBit_u32(x: u32) -> u32 { return 31u - countLeadingZeros(x); }
fn firstLeadingBit_i32(x: i32) -> i32 { return 31 - countLeadingZeros(x ^ (x >> 31u)); }
fn firstTrailingBit_u32(x: u32) -> u32 { return select(countTrailingZeros(x), 0xffffffffu, x == 0u); }
fn firstTrailingBit_i32(x: i32) -> i32 { return i32(firstTrailingBit(u32(x))); }

fn swapBits(x: u32, mask: u32, shift: u32) -> u32 { return ((x >> shift) & mask) | ((x & mask) << shift); }

fn reverseBits_u32(x: u32) -> u32 {
  let inBytes = swapBits(swapBits(swapBits(x, 0x55555555u, 1u), 0x33333333u, 2u), 0x0f0f0f0fu, 4u);
  let inHalves = swapBits(inBytes, 0x00ff00ffu, 8u);
  return (inHalves >> 16u) | (inHalves << 16u);
}

fn reverseBits_i32(x: i32) -> i32 { return i32(reverseBits(u32(x))); }

fn fieldWidth(offset: u32, count: u32) -> u32 { return min(count, 32u - min(offset, 32u)); }
fn lowBits(count: u32) -> u32 { return select((1u << count) - 1u, 0xffffffffu, count == 32u); }

fn extractBits_u32(x: u32, offset: u32, count: u32) -> u32 {
  return (x >> offset) & lowBits(min(count, 32u)) & lowBits(32u - min(offset, 32u));
}

fn extractBits_i32(x: i32, offset: u32, count: u32) -> i32 {
  let width = fieldWidth(offset, count);
  return select((x << (32u - width - offset)) >> (32u - width), 0, width == 0u);
}

fn insertBits_u32(x: u32, bits: u32, offset: u32, count: u32) -> u32 {
  let mask = lowBits(fieldWidth(offset, count)) << offset;
  return (x & ~mask) | ((bits << offset) & mask);
}

fn insertBits_i32(x: i32, bits: i32, offset: u32, count: u32) -> i32 {
  return i32(insertBits(u32(x), u32(bits), offset, count));
}

fn pack4xU8_u32(v: vec4u) -> u32 {
  let bytes = v & vec4u(0xffu);
  return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

fn packHalves(v: vec2i) -> u32 { return u32((v.x & 0xffff) | (v.y << 16u)); }

fn pack4xI8_u32(v: vec4i) -> u32 { return pack4xU8(vec4u(v)); }
fn pack4xU8Clamp_u32(v: vec4u) -> u32 { return pack4xU8(min(v, vec4u(255u))); }
fn pack4xI8Clamp_u32(v: vec4i) -> u32 { return pack4xI8(clamp(v, vec4i(-128), vec4i(127))); }
fn pack4x8unorm_u32(v: vec4f) -> u32 { return pack4xI8(vec4i(0.5 + 255.0 * saturate(v))); }
fn pack4x8snorm_u32(v: vec4f) -> u32 { return pack4xI8(vec4i(floor(0.5 + 127.0 * clamp(v, vec4f(-1.0), vec4f(1.0))))); }
fn pack2x16unorm_u32(v: vec2f) -> u32 { return packHalves(vec2i(0.5 + 65535.0 * saturate(v))); }

fn pack2x16snorm_u32(v: vec2f) -> u32 {
  return packHalves(vec2i(floor(0.5 + 32767.0 * clamp(v, vec2f(-1.0), vec2f(1.0)))));
}

fn unpack4xU8_u32(x: u32) -> vec4u { return vec4u(x & 0xffu, (x >> 8u) & 0xffu, (x >> 16u) & 0xffu, x >> 24u); }
fn unpack4xI8_i32(x: u32) -> vec4i { return vec4i(vec4u(x << 24u, x << 16u, x << 8u, x)) >> vec4u(24u); }
fn unpack4x8unorm_f32(x: u32) -> vec4f { return vec4f(vec4i(unpack4xU8(x))) / 255.0; }
fn unpack4x8snorm_f32(x: u32) -> vec4f { return max(vec4f(unpack4xI8(x)) / 127.0, vec4f(-1.0)); }
fn unpack2x16unorm_f32(x: u32) -> vec2f { return vec2f(vec2i(vec2u(x & 0xffffu, x >> 16u))) / 65535.0; }

fn unpack2x16snorm_f32(x: u32) -> vec2f {
  return max(vec2f(vec2i(vec2u(x << 16u, x)) >> vec2u(16u)) / 32767.0, vec2f(-1.0));
}

fn dot4U8Packed_u32(a: u32, b: u32) -> u32 { return dot(unpack4xU8(a), unpack4xU8(b)); }
fn dot4I8Packed_i32(a: u32, b: u32) -> i32 { return dot(unpack4xI8(a), unpack4xI8(b)); }

// The bits of 2^-14, the smallest normal f16, and the difference of the two formats' exponent biases.
const SMALLEST_HALF = 113u << 23u;
const REBIAS = 112u << 23u;

// Rounds to the nearest f16, ties to even. Neither direction computes with subnormal f32s, which are slow.
fn halfBits(x: f32) -> i32 {
  let bits = bitcast<u32>(min(abs(x), 65536.0));
  let normal = (bits - REBIAS + 0xfffu + ((bits >> 13u) & 1u)) >> 13u;
  let subnormal = bitcast<u32>(abs(x) + 0.5) - bitcast<u32>(0.5f);
  return i32(select(normal, subnormal, bits < SMALLEST_HALF) | ((bitcast<u32>(x) >> 16u) & 0x8000u));
}

fn halfValue(half: u32) -> f32 {
  let magnitude = (half & 0x7fffu) << 13u;
  let normal = magnitude + select(REBIAS, 2u * REBIAS, magnitude >= (31u << 23u));
  let subnormal = bitcast<f32>(magnitude + SMALLEST_HALF) - bitcast<f32>(SMALLEST_HALF);
  return bitcast<f32>(select(normal, bitcast<u32>(subnormal), magnitude < (1u << 23u)) | ((half & 0x8000u) << 16u));
}

fn pack2x16float_u32(v: vec2f) -> u32 { return packHalves(vec2i(halfBits(v.x), halfBits(v.y))); }
fn unpack2x16float_f32(x: u32) -> vec2f { return vec2f(halfValue(x), halfValue(x >> 16u)); }
fn quantizeToF16_f32(x: f32) -> f32 { return halfValue(u32(halfBits(x))); }
