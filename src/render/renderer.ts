import type { Device, DeviceBuffer } from '../device/device.ts';
import type { Picture, Region } from '../image/picture.ts';
import type { Scene } from '../scene/scene.ts';
import type { Camera, FilmSettings } from '../scene/stage/index.ts';
import type { Film } from './film.ts';
import type { Pass, PictureOptions, RenderSettings } from './settings.ts';

/** Ways to watch and cut short a render. One that is cut short gives the picture so far, and does not throw. */
export interface RenderControl {
  readonly signal?: AbortSignal;
  /** In seconds. Every pixel gets at least one sample. */
  readonly timeLimit?: number;
  /** Called with the share of the work that is done, from 0 to 1. */
  readonly onProgress?: (done: number) => void;
}

export interface RenderOptions extends PictureOptions, RenderControl {
  /** Renders only this part of the picture, exactly as it is in the whole. */
  readonly region?: Region;
}

/** A part of a render. By default, all of it. */
export interface TraceRange extends RenderControl {
  readonly region?: Region;
  readonly firstSample?: number;
  readonly sampleCount?: number;
}

/** Another library's camera, as column-major 4 × 4 matrices. It looks along its own -z, with y up. */
export interface CameraMatrices {
  readonly worldFromCamera: ArrayLike<number>;
  /** Perspective or orthographic, centred or not. Its near and far planes are ignored. */
  readonly clipFromCamera: ArrayLike<number>;
}

export interface DrawOptions {
  /** By default, the canvas's. */
  readonly width?: number;
  readonly height?: number;
  readonly camera?: Camera | CameraMatrices;
  readonly film?: FilmSettings;
  readonly time?: number;
  readonly pass?: Pass;
  /** Milliseconds that a frame should take. The resolution drops to hold it. 16 by default; 50 without a GPU. */
  readonly frameTime?: number;
  /** How many samples a picture at rest converges to. 0 never starts the path tracer. */
  readonly samples?: number;
  /** Nodes to outline, each as the child indices that lead to it from the scene's `objects`. */
  readonly outline?: readonly (readonly number[])[];
  /** Draws lines this far apart on the plane y = 0. */
  readonly grid?: { readonly spacing: number };
}

/** What `draw` drew. Its buffers have their top row first, and are valid until the next `draw`. */
export interface Frame {
  /** True when drawing again would change nothing. */
  readonly converged: boolean;
  /** Path-traced samples in the picture: 0 while the scene or the camera moves. */
  readonly samples: number;
  /** The size of the buffers, which may be less than was asked for. */
  readonly width: number;
  readonly height: number;
  /** RGBA bytes in sRGB, with straight alpha. */
  readonly pixels: DeviceBuffer;
  /** Linear RGBA floats before tone mapping, with the colour multiplied by alpha. */
  readonly linear: DeviceBuffer;
  /** For each pixel, the distance along its ray as an f32 (1e30 for a miss) and the id as a u32 (0 for a miss). */
  readonly surfaces: DeviceBuffer;
}

/** Draws scenes on one device. It keeps the last scene there, so rendering it again uploads only what changed. */
export interface Renderer {
  readonly device: Device;
  /** Renders a whole picture. */
  render(scene: Scene, options?: RenderOptions): Promise<Picture>;
  /** Draws one real-time frame, to the canvas if there is one. While nothing changes, frames converge to `final`. */
  draw(scene: Scene, options?: DrawOptions): Promise<Frame>;
  /** The settings that `render` would choose on this device. */
  settings(scene: Scene, options?: PictureOptions): RenderSettings;
  /** Traces a tile or a range of samples. */
  trace(scene: Scene, settings: RenderSettings, range?: TraceRange): Promise<Film>;
  /** Denoises and tone-maps a film. To match the whole picture, `crop` needs `settings.margin` of film around it. */
  develop(film: Film, settings: RenderSettings, crop?: Region): Promise<Picture>;
  /** Frees its memory, and the device too unless the caller supplied it. */
  dispose(): void;
}
