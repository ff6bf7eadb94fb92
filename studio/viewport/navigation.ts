// Turning the view by dragging.
import { math, type Orbit, type Vec2 } from 'isolith';
import { changeView, travel } from './view.ts';

const LOOK_DEGREES_A_PIXEL = 0.2;

/** The view moved so that it is seen from `eye`. */
export const seenFrom = (eye: Orbit['eye'], view: Orbit): Orbit =>
  view.with({ target: math.subtract(eye, math.scale(view.backward, view.distance)) });

/** Swings around the target, or when flying or walking, looks around. */
export const turnView = (move: Vec2): void =>
  changeView((from) =>
    travel.peek() === 'orbit' ? from.turn(move) : seenFrom(from.eye, from.turn(move, LOOK_DEGREES_A_PIXEL)),
  );
