import { encode } from 'fast-png';

export const png = (width, values, channels = 1, depth = 8) =>
  encode({
    width,
    height: values.length / width / channels,
    channels,
    depth,
    data: (depth === 8 ? Uint8Array : Uint16Array).from(values),
  });

/** Grey at level 40, then a transparent pixel. */
export const indexedPng = encode({
  width: 2,
  height: 1,
  channels: 1,
  data: Uint8Array.of(1, 0),
  palette: [
    [9, 9, 9, 0],
    [40, 40, 40, 255],
  ],
});
