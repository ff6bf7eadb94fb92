// The editor's own camera. The scene's camera is left alone until the user asks otherwise.
import { batch, signal } from '@preact/signals';
import {
  type Bounds,
  type Camera,
  math,
  type ResolvedCamera,
  sceneCamera,
  subjectBounds,
  type Vec2,
  type Vec3,
} from 'isolith';
import { degrees, worldBounds } from '../state/placement.ts';
import { currentScene, selection } from '../state/project.ts';

const { add, clamp, dot, length, radians, scale, subtract } = math;

export interface View {
  readonly target: Vec3;
  /** In degrees. Azimuth 0 looks from +z, and 90 from +x. */
  readonly azimuth: number;
  readonly elevation: number;
  readonly distance: number;
  readonly fov: number;
  readonly isFlat: boolean;
}

const HOME: View = { target: [0, 0.5, 0], azimuth: 35, elevation: 25, distance: 5, fov: 35, isFlat: false };
const STEEPEST = 89.99;
/** Room around what is framed. */
const FRAME_MARGIN = 1.15;

export const view = signal(HOME);
export const travel = signal<'orbit' | 'fly' | 'walk'>('orbit');
/** While set, the viewport shows the scene's own camera, lens and keyframes included. */
export const looksThroughCamera = signal(false);
/** In CSS pixels. */
export const viewportSize = signal<Vec2>([800, 600]);

const aspect = (): number => viewportSize.peek()[0] / viewportSize.peek()[1];
const slopeOf = ({ fov }: View): number => Math.tan(radians(fov) / 2);

export function backwardOf({ azimuth, elevation }: View): Vec3 {
  const [around, up] = [radians(azimuth), radians(elevation)];
  return [Math.sin(around) * Math.cos(up), Math.sin(up), Math.cos(around) * Math.cos(up)];
}

export const eyeOf = (from: View): Vec3 => add(from.target, scale(backwardOf(from), from.distance));

export function cameraOf(from: View): Camera {
  const { target, fov, distance, isFlat } = from;
  if (!isFlat) return { projection: 'perspective', position: eyeOf(from), target, fov };
  // A flat view stands well back, so that zooming in does not cut into things.
  const position = eyeOf({ ...from, distance: 20 * distance });
  return { projection: 'orthographic', position, target, height: 2 * distance * slopeOf(from) };
}

/** What the viewport changes about the scene's camera. */
export const cameraOverride = (): Camera =>
  looksThroughCamera.peek() ? {} : { ...cameraOf(view.peek()), up: [0, 1, 0], turn: 0, zoom: 1, aperture: 0 };

export const resolvedCamera = (): ResolvedCamera =>
  sceneCamera(currentScene().at(currentScene().time), aspect(), cameraOverride());

function viewOf({ position, forward, focus, halfSize, projection }: ResolvedCamera, pivot: Vec3): View {
  const depth = dot(subtract(pivot, position), forward);
  const reach = depth > 0 ? depth : focus;
  const isFlat = projection === 'orthographic';
  return {
    target: add(position, scale(forward, reach)),
    azimuth: degrees(Math.atan2(-forward[0], -forward[2])),
    elevation: clamp(degrees(Math.asin(-forward[1])), -STEEPEST, STEEPEST),
    distance: isFlat ? halfSize[1] / slopeOf(HOME) : reach,
    fov: isFlat ? HOME.fov : 2 * degrees(Math.atan(halfSize[1])),
    isFlat,
  };
}

function viewOfSceneCamera(): View {
  const still = currentScene().at(currentScene().time);
  const camera = sceneCamera(still, aspect());
  return viewOf(camera, still.camera?.target ?? camera.position);
}

/** Changes the view. From the scene's camera, it starts where that camera is. */
export function changeView(change: (from: View) => Partial<View>): void {
  const from = looksThroughCamera.peek() ? viewOfSceneCamera() : view.peek();
  const next = { ...from, ...change(from) };
  batch(() => {
    looksThroughCamera.value = false;
    view.value = {
      ...next,
      elevation: clamp(next.elevation, -STEEPEST, STEEPEST),
      distance: clamp(next.distance, 1e-4, 1e7),
    };
  });
}

function sceneBounds(): Bounds | undefined {
  const bounds = subjectBounds(currentScene().at(currentScene().time));
  return math.isFiniteBounds(bounds) && !math.isEmpty(bounds) ? bounds : undefined;
}

export function frame(bounds = worldBounds(selection.peek()) ?? sceneBounds()): void {
  changeView((from) => {
    if (!bounds) return { target: HOME.target, distance: HOME.distance };
    const halfAngle = Math.atan(slopeOf(from) * Math.min(aspect(), 1));
    const radius = length(math.sizeOf(bounds)) / 2;
    return { target: math.centreOf(bounds), distance: (FRAME_MARGIN * radius) / Math.sin(halfAngle) };
  });
}

/** For a scene that has just been opened. */
export function resetView(): void {
  const { camera } = currentScene().document;
  travel.value = 'orbit';
  looksThroughCamera.value = false;
  view.value = camera ? viewOfSceneCamera() : HOME;
  if (!camera) frame();
}

/** A length that is about a third of the picture's height where the view is aimed. */
export const sizeInView = (): number => 0.64 * view.peek().distance * slopeOf(view.peek());

/** A power of ten that gives the grid a handful of lines across the picture. */
export const gridSpacing = (): number => 10 ** Math.round(Math.log10(0.45 * sizeInView()));
