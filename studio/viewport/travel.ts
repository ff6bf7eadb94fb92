// Flying and walking with the keyboard.
import { math, moveAndSlide, type Vec3 } from 'isolith';
import { report } from '../state/notices.ts';
import { worldFromNode } from '../state/placement.ts';
import { currentScene } from '../state/project.ts';
import { seenFrom } from './navigation.ts';
import { changeView, sizeInView, travel, view } from './view.ts';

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

const held = new Set<string>();
let [isHurrying, isTicking] = [false, false];
let walker = { unit: 1, rise: 0, isGrounded: false };

function walk(push: Vec3, motion: Vec3, seconds: number): void {
  const [scene, { unit }, eye] = [currentScene(), walker, view.peek().eye];
  walker.rise = walker.isGrounded && push[1] > 0 ? WALKER.jump : walker.rise - WALKER.gravity * seconds;
  const lift: Vec3 = [0, WALKER.eyes * unit, 0];
  const body = { position: subtract(eye, lift), size: scale(WALKER.size, unit) };
  const step = scale(add(scale(motion, WALKER.speed), [0, walker.rise, 0]), unit * seconds);
  const moved = moveAndSlide(scene, body, step, {
    stepHeight: WALKER.step * unit,
    passThrough: (material) => Object(material).name === 'water',
  });
  // The grid is a floor, unless the scene reaches below it.
  const floor = Math.min(0, scene.bounds().min[1]) + body.size[1] / 2;
  const position: Vec3 = [moved.position[0], Math.max(moved.position[1], floor), moved.position[2]];
  walker.isGrounded = moved.grounded || position[1] === floor;
  if (walker.isGrounded || moved.hitCeiling) walker.rise = 0;
  changeView(({ target }) => ({ target: add(target, subtract(position, body.position)) }));
}

function advance(seconds: number): void {
  const push = [...held].reduce<Vec3>((sum, code) => add(sum, PUSHES[code]), [0, 0, 0]);
  const level = view.peek().with({ elevation: 0 }).backward;
  const isWalking = travel.peek() === 'walk';
  const back = isWalking ? level : view.peek().backward;
  const flat = add(scale(math.cross([0, 1, 0], level), push[0]), scale(back, push[2]));
  const motion = scale(isWalking ? flat : add(flat, [0, push[1], 0]), isHurrying ? HURRY : 1);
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

/** Stands the walker on what is below the view's target. */
function startWalking(): void {
  const scene = currentScene();
  const { target, distance } = view.peek();
  const hit = scene.raycast(add(target, [0, distance, 0]), [0, -1, 0]);
  const cell = hit?.voxel && math.length(math.transformDirection(worldFromNode(scene.find(hit.path)), [0, 1, 0]));
  const unit = cell ?? sizeInView() / 8;
  walker = { unit, rise: 0, isGrounded: false };
  const eye = add(hit?.position ?? [target[0], 0, target[2]], [0, WALKER.size[1] * unit, 0]);
  changeView((from) => seenFrom(eye, from.with({ elevation: 5, distance: 10 * unit, fov: 65, isFlat: false })));
}

export function setTravel(mode: typeof travel.value): void {
  if (mode === travel.peek()) return;
  travel.value = mode;
  if (mode === 'walk') startWalking();
  else if (mode === 'fly') changeView(() => ({ isFlat: false }));
  document.querySelector<HTMLElement>('.stage')?.focus();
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
