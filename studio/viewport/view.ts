// The editor's own camera. The scene's camera is left alone until the user asks otherwise.
import { batch, signal } from '@preact/signals';
import {
  type Bounds,
  type Camera,
  math,
  Orbit,
  type OrbitValues,
  type ResolvedCamera,
  sceneCamera,
  type Vec2,
} from 'isolith';
import { boundsOf, worldBounds } from '../state/placement.ts';
import { currentScene, selection } from '../state/project.ts';

const HOME = new Orbit({ target: [0, 0.5, 0], azimuth: 35, elevation: 25, distance: 5, fov: 35, isFlat: false });
/** Room around what is framed. */
const FRAME_MARGIN = 1.15;

export const view = signal(HOME);
export const travel = signal<'orbit' | 'fly' | 'walk'>('orbit');
/** While set, the viewport shows the scene's own camera, lens and keyframes included. */
export const looksThroughCamera = signal(false);
/** In CSS pixels. */
export const viewportSize = signal<Vec2>([800, 600]);

const aspect = (): number => viewportSize.peek()[0] / viewportSize.peek()[1];

/** What the viewport changes about the scene's camera. */
export const cameraOverride = (): Camera => (looksThroughCamera.peek() ? {} : { ...view.peek().camera, aperture: 0 });

export const resolvedCamera = (): ResolvedCamera =>
  sceneCamera(currentScene().at(currentScene().time), aspect(), cameraOverride());

function viewOfSceneCamera(): Orbit {
  const still = currentScene().at(currentScene().time);
  return Orbit.of(sceneCamera(still, aspect()), still.camera?.target);
}

/** Changes the view. From the scene's camera, it starts where that camera is. */
export function changeView(change: (from: Orbit) => Partial<OrbitValues>): void {
  const from = looksThroughCamera.peek() ? viewOfSceneCamera() : view.peek();
  batch(() => {
    looksThroughCamera.value = false;
    view.value = from.with(change(from));
  });
}

let fovBeforeWalking = HOME.fov;

/** A walker has a wide lens, which goes with it. */
export function travelBy(mode: typeof travel.value): void {
  if (travel.peek() === 'walk') view.value = view.peek().with({ fov: fovBeforeWalking });
  fovBeforeWalking = view.peek().fov;
  travel.value = mode;
}

/** `changeView`, to where a walker could not go. */
export function jumpView(change: Parameters<typeof changeView>[0]): void {
  if (travel.peek() === 'walk') travelBy('orbit');
  changeView(change);
}

const sceneBounds = (): Bounds | undefined => boundsOf(currentScene().at(currentScene().time).objects);

export function frame(bounds = worldBounds(selection.peek()) ?? sceneBounds()): void {
  jumpView((from) => {
    if (!bounds) return { target: HOME.target, distance: HOME.distance };
    const halfAngle = Math.atan(Math.tan(math.radians(from.fov) / 2) * Math.min(aspect(), 1));
    const radius = math.length(math.sizeOf(bounds)) / 2;
    return { target: math.centreOf(bounds), distance: (FRAME_MARGIN * radius) / Math.sin(halfAngle) };
  });
}

let openingView: Orbit | undefined;

/** For a scene that has just been opened. */
export function resetView(): void {
  const { camera } = currentScene().document;
  travel.value = 'orbit';
  looksThroughCamera.value = false;
  view.value = camera ? viewOfSceneCamera() : HOME;
  if (!camera) frame();
  openingView = view.peek();
}

/** A scene can open before the viewport exists, and so before its shape is known. */
export function refitView(): void {
  if (view.peek() === openingView) resetView();
  openingView = undefined;
}

/** A length that is about a third of the picture's height where the view is aimed. */
export const sizeInView = (): number => 0.32 * view.peek().height;

/** A power of ten that gives the grid a handful of lines across the picture. */
export const gridSpacing = (): number => 10 ** Math.round(Math.log10(0.45 * sizeInView()));
