// The WebAssembly binary format's numbers, names and lists.

export const VALUE_TYPES = { i32: 0x7f, f32: 0x7d, v128: 0x7b };

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

export function signed(value: number): number[] {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(value >> 7)];
}

export const bytesOf = (view: ArrayBufferView): number[] => [...new Uint8Array(view.buffer)];

export const sized = (bytes: number[]): number[] => unsigned(bytes.length).concat(bytes);

export const list = (items: number[][]): number[] => unsigned(items.length).concat(items.flat());

export const text = (name: string): number[] => sized([...new TextEncoder().encode(name)]);

/** The instruction for a constant. A vector has `value` in every lane. */
export function constantCode(type: keyof typeof VALUE_TYPES, value: number): number[] {
  if (type === 'i32') return [0x41, ...signed(value)];
  if (type === 'f32') return [0x43, ...bytesOf(Float32Array.of(value))];
  return [0xfd, 0x0c, ...bytesOf(new Int32Array(4).fill(value))];
}
