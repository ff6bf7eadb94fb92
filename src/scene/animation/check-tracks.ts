import { checkValue } from '../schema/check-value.ts';
import { SceneError, within } from '../schema/scene-error.ts';
import { type Tracks, tracksSchema, withValue } from './tracks.ts';

/** Checks keyframes by giving each value to `subject` and passing the result to `checkStill`. */
export function checkTracks(input: unknown, subject: object, checkStill: (still: object) => unknown): Tracks {
  const tracks = within(['animate'], () => checkValue(tracksSchema, input));
  for (const [key, keyframes] of Object.entries(tracks)) {
    const path = key.split('.');
    const parent = path.slice(0, -1).reduce<unknown>((value, step) => Object(value)[step], subject);
    if (typeof parent !== 'object' && (parent !== undefined || /\.\d+$/.test(key))) {
      const owner = path.slice(0, -1).join('.');
      throw new SceneError(`"${owner}" has no parts here. Write it out in full, or animate all of it.`, [
        'animate',
        key,
      ]);
    }
    keyframes.forEach(({ time, value }, index) => {
      if (index > 0 && time <= keyframes[index - 1].time) {
        throw new SceneError("expected a time after the previous keyframe's.", ['animate', key, index, 'time']);
      }
      try {
        checkStill(withValue(subject, path, value));
      } catch (error) {
        if (!(error instanceof SceneError)) throw error;
        const blamesKey = error.reason.startsWith('unknown key');
        throw new SceneError(error.reason, blamesKey ? ['animate', key] : ['animate', key, index, 'value']);
      }
    });
  }
  return tracks;
}
