import type { Picture } from '../../image/picture.ts';

/** A picture that arrives as full-width strips from the top down, so that it never has to be in memory at once. */
export interface Bands {
  readonly width: number;
  readonly height: number;
  readonly strips: AsyncIterable<Picture> | Iterable<Picture>;
}

/** An animation: the strips of its frames, one frame after another. The size is that of a frame. */
export interface Clip extends Bands {
  readonly fps: number;
}
