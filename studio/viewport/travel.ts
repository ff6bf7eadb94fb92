// Flying and walking.
import {
  math,
  moveAndSlide,
  type NodeHandle,
  type Orbit,
  sweep,
  type Vec2,
  type Vec3,
  type VoxelMaterial,
} from 'isolith';
import { report } from '../state/notices.ts';
import { cellSizeOf } from '../state/placement.ts';
import { currentScene } from '../state/project.ts';
import { activeWorld, anyWorldOf, clayOf } from '../tools/brush-settings.ts';
import { seenFrom } from './navigation.ts';
import { changeView, sizeInView, travel, travelBy, view, viewportSize } from './view.ts';

const { add, scale, subtract } = math;

/** By position on the keyboard: right, up and back. */
const PUSHES: Record<string, Vec3> = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  Space: [0, 1, 0],
  ArrowUp: [0, 0, -1],
  ArrowDown: [0, 0, 1],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
};

/** In the walker's own unit, which is a voxel where there are voxels, and in seconds. */
const WALKER = { size: [0.6, 1.8, 0.6] as Vec3, eyes: 0.7, speed: 5, jump: 8.5, gravity: 26, step: 1.05 };
const LONGEST_STEP_SECONDS = 0.1;
const HURRY = 3;
/** What rises above the middle of the view by this share of the view's height is a thing to walk up to, and not land. */
const TOWERING = 0.1;
/** How far below it looks for ground, in its own unit. */
const LONGEST_DROP = 4096;
/** Generated water and the game's fluids, and the game's plants and fittings. Doors cannot be opened, so they are too. */
const NOT_SOLID =
  /^(minecraft:)?(water|lava)(\[|$)|^minecraft:(bubble_column|(tall_|short_)?(sea)?grass|(large_)?fern|kelp\w*|\w*(torch|sapling|vines?|sign|banner|button|pressure_plate|rail|_door|fence_gate|tulip|fire)|dandelion|poppy|wheat|sugar_cane|redstone_wire|lever|light|structure_void)(\[|$)/;

const passThrough = ({ name = '' }: VoxelMaterial): boolean => NOT_SOLID.test(name);

const held = new Set<string>();
let [isHurrying, isTicking] = [false, false];
let walker = { unit: 1, rise: 0, isGrounded: false };

/** The grid is a floor, unless the scene reaches below it. */
const floorHeight = (): number => Math.min(0, currentScene().bounds().min[1]);

/** Moves the walker as far along a step in the world as it can go. */
function stride(step: Vec3): void {
  const [scene, { unit }, eye] = [currentScene(), walker, view.peek().eye];
  const lift: Vec3 = [0, WALKER.eyes * unit, 0];
  const body = { position: subtract(eye, lift), size: scale(WALKER.size, unit) };
  const moved = moveAndSlide(scene, body, step, { stepHeight: WALKER.step * unit, passThrough });
  const floor = floorHeight() + body.size[1] / 2;
  const position: Vec3 = [moved.position[0], Math.max(moved.position[1], floor), moved.position[2]];
  walker.isGrounded = moved.grounded || position[1] === floor;
  if (walker.isGrounded || moved.hitCeiling) walker.rise = 0;
  changeView(({ target }) => ({ target: add(target, subtract(position, body.position)) }));
}

function walk(push: Vec3, motion: Vec3, seconds: number): void {
  walker.rise = walker.isGrounded && push[1] > 0 ? WALKER.jump : walker.rise - WALKER.gravity * seconds;
  stride(scale(add(scale(motion, WALKER.speed), [0, walker.rise, 0]), walker.unit * seconds));
}

function advance(seconds: number): void {
  const push = [...held].reduce<Vec3>((sum, code) => add(sum, PUSHES[code]), [0, 0, 0]);
  const level = view.peek().with({ elevation: 0 }).backward;
  const isWalking = travel.peek() === 'walk';
  const back = isWalking ? level : view.peek().backward;
  const flat = add(scale(math.cross([0, 1, 0], level), push[0]), scale(back, push[2]));
  const way = isWalking ? flat : add(flat, [0, push[1], 0]);
  const motion = scale(way, (isHurrying ? HURRY : 1) / Math.max(math.length(way), 1));
  if (isWalking) walk(push, motion, seconds);
  else changeView(({ target, distance }) => ({ target: add(target, scale(motion, 0.6 * distance * seconds)) }));
}

async function tick(): Promise<void> {
  if (isTicking) return;
  isTicking = true;
  try {
    for (
      let last = performance.now();
      travel.peek() !== 'orbit' && (held.size > 0 || (travel.peek() === 'walk' && !walker.isGrounded));
    ) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      if (travel.peek() !== 'orbit') advance(Math.min((now - last) / 1000, LONGEST_STEP_SECONDS));
      last = now;
    }
  } catch (error) {
    report(error);
  }
  isTicking = false;
}

/** In the world. Smooth land has cells as voxels do, but those of clay say nothing of its size. */
function cellOf(handle: NodeHandle | undefined): number | undefined {
  const clay = clayOf(handle);
  if (!handle || !anyWorldOf(handle) || (clay && handle.node.type !== 'terrain')) return undefined;
  return cellSizeOf(handle) * (clay?.cellSize ?? 1);
}

/** A cell of the voxels below a point, or ahead, or with nothing there, anywhere. With none, it suits the view. */
function unitAt(point: Vec3): number {
  const scene = currentScene();
  const hits = [[0, -1, 0] as const, scale(view.peek().backward, -1)].map((way) => scene.raycast(point, way));
  const handles = hits.some(Boolean)
    ? hits.map((hit) => (hit ? scene.find(hit.path) : undefined))
    : [activeWorld.peek()];
  return handles.map(cellOf).find(Boolean) ?? sizeInView() / 8;
}

/** The height at which a walker would stand below a point. */
function groundBelow(from: Vec3, unit: number): number {
  // As small as a head, so that it lands inside any room that the view is in.
  const head = { position: from, size: math.splat(0.1 * unit) };
  const drop = Math.min(from[1] - floorHeight(), view.peek().distance + LONGEST_DROP * unit);
  const ground = drop > 0 ? sweep(currentScene(), head, [0, -drop, 0], { passThrough }) : null;
  return ground?.position[1] ?? (Number.isFinite(floorHeight()) ? floorHeight() : 0);
}

/** Stands the walker below the flyer. From an orbit it stands on what the view circles, or if that towers, before it. */
function startWalking(wasFlying: boolean): void {
  // The scene's own camera may be the one that is looked through.
  changeView(() => ({}));
  const { eye, target, distance, height } = view.peek();
  const above = wasFlying ? eye : add(target, [0, distance, 0]);
  const unit = unitAt(above);
  const isTowering = !wasFlying && groundBelow(above, unit) > target[1] + TOWERING * height;
  const from = isTowering ? add(above, scale(view.peek().with({ elevation: 0 }).backward, distance / 2)) : above;
  walker = { unit, rise: 0, isGrounded: false };
  const eyes: Vec3 = [from[0], groundBelow(from, unit) + (WALKER.size[1] / 2 + WALKER.eyes) * unit, from[2]];
  const lens = { elevation: isTowering ? -10 : 5, distance: 10 * unit, fov: 65, isFlat: false };
  changeView((old) => seenFrom(eyes, old.with(lens)));
}

export function setTravel(mode: typeof travel.value): void {
  if (mode === travel.peek()) return;
  const wasFlying = travel.peek() === 'fly';
  travelBy(mode);
  if (mode === 'walk') startWalking(wasFlying);
  else if (mode === 'fly') changeView(() => ({ isFlat: false }));
  document.querySelector<HTMLElement>('.stage')?.focus();
  tick();
}

/** Pans or zooms. A walker goes that way on foot, so that a wheel or two fingers can walk. */
export function slideView(slide: (from: Orbit, size: Vec2) => Orbit): void {
  const size = viewportSize.peek();
  if (travel.peek() !== 'walk') {
    changeView((from) => slide(from, size));
    return;
  }
  const [x, , z] = subtract(slide(view.peek(), size).eye, view.peek().eye);
  stride([x, 0, z]);
  // It may have stepped off an edge.
  walker.isGrounded = false;
  tick();
}

/** Takes the keys that steer, and returns whether it took this one. */
export function steer(event: KeyboardEvent): boolean {
  isHurrying = event.shiftKey;
  if (event.type === 'keyup') return held.delete(event.code);
  if (travel.peek() === 'orbit' || !PUSHES[event.code] || event.ctrlKey || event.metaKey) return false;
  held.add(event.code);
  tick();
  return true;
}

export const releaseKeys = (): void => held.clear();
