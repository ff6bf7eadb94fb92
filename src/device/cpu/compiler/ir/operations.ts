type Fold = (a: number, b: number) => number | boolean;
type Row = readonly [code: readonly number[], result: 'i32' | 'f32' | 'v128', fold?: Fold];

const saturate = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
const roundToEven = (a: number): number => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a));

export const bitsOfFloat = (value: number): number => new Int32Array(Float32Array.of(value).buffer)[0];
const floatOfBits = (bits: number): number => new Float32Array(Int32Array.of(bits).buffer)[0];

/** WebAssembly's instructions: their encoding, their result, and how to compute them on constants. */
const ROWS = {
  select: [[0x1b], 'i32'],
  'i32.eqz': [[0x45], 'i32', (a) => a === 0],
  'i32.eq': [[0x46], 'i32', (a, b) => a === b],
  'i32.ne': [[0x47], 'i32', (a, b) => a !== b],
  'i32.lt_s': [[0x48], 'i32', (a, b) => a < b],
  'i32.lt_u': [[0x49], 'i32', (a, b) => a >>> 0 < b >>> 0],
  'i32.le_s': [[0x4c], 'i32', (a, b) => a <= b],
  'i32.le_u': [[0x4d], 'i32', (a, b) => a >>> 0 <= b >>> 0],
  'f32.eq': [[0x5b], 'i32', (a, b) => a === b],
  'f32.ne': [[0x5c], 'i32', (a, b) => a !== b],
  'f32.lt': [[0x5d], 'i32', (a, b) => a < b],
  'f32.le': [[0x5f], 'i32', (a, b) => a <= b],
  'i32.clz': [[0x67], 'i32', Math.clz32],
  'i32.ctz': [[0x68], 'i32', (a) => (a ? 31 - Math.clz32(a & -a) : 32)],
  'i32.popcnt': [[0x69], 'i32', (a) => (a >>> 0).toString(2).replaceAll('0', '').length],
  'i32.add': [[0x6a], 'i32', (a, b) => a + b],
  'i32.sub': [[0x6b], 'i32', (a, b) => a - b],
  'i32.mul': [[0x6c], 'i32', Math.imul],
  'i32.div_s': [[0x6d], 'i32', (a, b) => a / b],
  'i32.div_u': [[0x6e], 'i32', (a, b) => (a >>> 0) / (b >>> 0)],
  'i32.rem_s': [[0x6f], 'i32', (a, b) => a % b],
  'i32.rem_u': [[0x70], 'i32', (a, b) => (a >>> 0) % (b >>> 0)],
  'i32.and': [[0x71], 'i32', (a, b) => a & b],
  'i32.or': [[0x72], 'i32', (a, b) => a | b],
  'i32.xor': [[0x73], 'i32', (a, b) => a ^ b],
  'i32.shl': [[0x74], 'i32', (a, b) => a << b],
  'i32.shr_s': [[0x75], 'i32', (a, b) => a >> b],
  'i32.shr_u': [[0x76], 'i32', (a, b) => a >>> b],
  'f32.abs': [[0x8b], 'f32', Math.abs],
  'f32.neg': [[0x8c], 'f32', (a) => -a],
  'f32.ceil': [[0x8d], 'f32', Math.ceil],
  'f32.floor': [[0x8e], 'f32', Math.floor],
  'f32.trunc': [[0x8f], 'f32', Math.trunc],
  'f32.nearest': [[0x90], 'f32', roundToEven],
  'f32.sqrt': [[0x91], 'f32', Math.sqrt],
  'f32.add': [[0x92], 'f32', (a, b) => a + b],
  'f32.sub': [[0x93], 'f32', (a, b) => a - b],
  'f32.mul': [[0x94], 'f32', (a, b) => a * b],
  'f32.div': [[0x95], 'f32', (a, b) => a / b],
  'f32.min': [[0x96], 'f32', Math.min],
  'f32.max': [[0x97], 'f32', Math.max],
  'f32.convert_i32_s': [[0xb2], 'f32', (a) => a],
  'f32.convert_i32_u': [[0xb3], 'f32', (a) => a >>> 0],
  'i32.reinterpret_f32': [[0xbc], 'i32', bitsOfFloat],
  'f32.reinterpret_i32': [[0xbe], 'f32', floatOfBits],
  'i32.trunc_sat_f32_s': [[0xfc, 0], 'i32', (a) => saturate(a, -(2 ** 31), 2 ** 31 - 1)],
  'i32.trunc_sat_f32_u': [[0xfc, 1], 'i32', (a) => saturate(a, 0, 2 ** 32 - 1)],

  'f32x4.splat': [[0xfd, 0x13], 'v128'],
  'f32x4.extract_lane': [[0xfd, 0x1f], 'f32'],
  'f32x4.pmin': [[0xfd, 0xea, 1], 'v128'],
  'f32x4.pmax': [[0xfd, 0xeb, 1], 'v128'],

  'memory.fill': [[0xfc, 11, 0], 'i32'],
  'memory.init': [[0xfc, 8, 0, 0], 'i32'],
  'atomic.add': [[0xfe, 0x1e, 2], 'i32'],
  'atomic.sub': [[0xfe, 0x25, 2], 'i32'],
  'atomic.and': [[0xfe, 0x2c, 2], 'i32'],
  'atomic.or': [[0xfe, 0x33, 2], 'i32'],
  'atomic.xor': [[0xfe, 0x3a, 2], 'i32'],
  'atomic.xchg': [[0xfe, 0x41, 2], 'i32'],
  'atomic.cmpxchg': [[0xfe, 0x48, 2], 'i32'],
} as const satisfies Record<string, Row>;

export type Operation = keyof typeof ROWS;
export const OPERATIONS: Readonly<Record<Operation, Row>> = ROWS;
