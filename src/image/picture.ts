/** Pixels in rows, top row first, with their channels interleaved. */
export interface Picture<Data extends Uint8ClampedArray | Float32Array = Uint8ClampedArray | Float32Array> {
  readonly width: number;
  readonly height: number;
  /** 1 is grey or depth, 3 is RGB and 4 is RGBA. Bytes always have 4. */
  readonly channels: 1 | 3 | 4;
  /** Bytes are sRGB with straight alpha. Floats are linear, with the colour multiplied by alpha. */
  readonly data: Data;
}

/** A picture that is ready to show: RGBA in sRGB, laid out as a canvas's `ImageData` is. */
export type BytePicture = Picture<Uint8ClampedArray>;

/** Linear values before tone mapping, or a pass's own numbers. */
export type FloatPicture = Picture<Float32Array>;

/** A rectangle of pixels, counted from the top left. */
export interface Region {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export function isFloatPicture(picture: Picture): picture is FloatPicture {
  return picture.data instanceof Float32Array;
}

/** A picture of zeros with the same kind of pixels as `like`. */
export function blankPicture<Like extends Picture>(like: Like, width: number, height: number): Like {
  const length = width * height * like.channels;
  const data = isFloatPicture(like) ? new Float32Array(length) : new Uint8ClampedArray(length);
  return { width, height, channels: like.channels, data } as Like;
}

/** Copies a region of `source`, by default all of it, so that its top left lies at (x, y) of `target`. */
export function pastePicture(target: Picture, source: Picture, x: number, y: number, region?: Region): void {
  const { x: left, y: top, width, height } = region ?? { x: 0, y: 0, width: source.width, height: source.height };
  const { channels } = source;
  for (let row = 0; row < height; row++) {
    const start = ((top + row) * source.width + left) * channels;
    target.data.set(source.data.subarray(start, start + width * channels), ((y + row) * target.width + x) * channels);
  }
}
