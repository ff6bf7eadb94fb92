import { computed, signal, useSignalEffect } from '@preact/signals';
import { type Easing, type Keyframe, math } from 'isolith';
import { Pause, Play, SkipBack, Trash2 } from 'lucide-preact';
import { useLayoutEffect } from 'preact/hooks';
import { COMMANDS } from '../commands.ts';
import {
  beginGesture,
  currentScene,
  edit,
  endGesture,
  gesture,
  isPlaying,
  select,
  selection,
  setTime,
  time,
} from '../state/project.ts';
import { EASINGS, titleOf } from '../state/schema.ts';
import { GRAIN, onGrain, removeKeyframe, withTrack } from '../state/subject.ts';
import { setter } from '../state/workspace.ts';
import { Button, Select } from '../ui/controls.tsx';
import { NumberField } from '../ui/number-field.tsx';
import { FrameStrip } from './frame-strip.tsx';
import { films, type Track, tracks } from './tracks.ts';

const MOST_TRACKS = 100;
const TICKS = 10;
const USUAL_LENGTH = 5;

const wantedLength = signal<number | undefined>(undefined);
const length = computed(() => {
  const loops = films.value.map(({ count, fps }) => count / fps);
  // With nothing else in it, the frames of a file fill the timeline.
  const usual = loops.length > 0 && tracks.value.length === 0 ? 0 : USUAL_LENGTH;
  return Math.max(wantedLength.value ?? usual, currentScene().duration, ...loops);
});
const chosen = signal<{ id: string; index: number } | undefined>(undefined);

const percentOf = (seconds: number): string => `${(100 * seconds) / length.value}%`;

/** A keyframe cannot pass its neighbours. */
function changeKeyframe(track: Track, index: number, changes: Partial<Keyframe>): void {
  const subject = track.subject();
  const old = subject.data.animate?.[track.key] ?? [];
  const next = old.with(index, { ...old[index], ...changes });
  if (next.some((keyframe, at) => at > 0 && keyframe.time <= next[at - 1].time)) return;
  edit('Change a keyframe', () => subject.write({ animate: withTrack(subject.data.animate, track.key, next) }));
  setTime(next[index].time);
}

function chosenKey(): { track: Track; index: number } | undefined {
  const { id, index = 0 } = chosen.value ?? {};
  const track = tracks.value.find((one) => one.id === id);
  return track?.keyframes[index] && { track, index };
}

function deleteChosen(): void {
  const key = chosenKey();
  if (!key) return;
  edit('Delete a keyframe', () => removeKeyframe(key.track.subject(), key.track.key, key.index));
  chosen.value = undefined;
}

/** From a click or a Tab into the timeline until one elsewhere, Delete is for keyframes and never for objects. */
function useDeleteKey(): void {
  useLayoutEffect(() => {
    const listeners = new AbortController();
    const options = { signal: listeners.signal, capture: true };
    let isActive = false;
    function onVisit({ target }: Event): void {
      isActive = (target as Element).closest('.timeline') !== null;
      if (!isActive) chosen.value = undefined;
    }
    function onKeyDown(event: KeyboardEvent): void {
      if (!isActive || !['Delete', 'Backspace'].includes(event.key) || (event.target as Element).matches('.number'))
        return;
      event.preventDefault();
      deleteChosen();
    }
    addEventListener('pointerdown', onVisit, options);
    addEventListener('focusin', onVisit, options);
    addEventListener('keydown', onKeyDown, options);
    return () => {
      listeners.abort();
      chosen.value = undefined;
    };
  }, []);
}

function Key({ track, index }: { track: Track; index: number }) {
  const at = track.keyframes[index].time;
  const moveTo = (seconds: number): void =>
    changeKeyframe(track, index, { time: math.clamp(onGrain(seconds), 0, length.peek()) });

  function choose(): void {
    chosen.value = { id: track.id, index };
    setTime(at);
    if (track.handle) select([track.handle]);
  }

  function onPointerDown({ currentTarget, pointerId }: PointerEvent): void {
    (currentTarget as HTMLElement).setPointerCapture(pointerId);
    choose();
  }

  function onPointerMove({ currentTarget, clientX, pointerId }: PointerEvent): void {
    const button = currentTarget as HTMLElement;
    if (!button.hasPointerCapture(pointerId)) return;
    const { left, width } = (button.parentElement as HTMLElement).getBoundingClientRect();
    const seconds = ((clientX - left) / width) * length.peek();
    if (!gesture.peek() && Math.abs(seconds - at) * width < 6 * length.peek()) return;
    if (!gesture.peek()) beginGesture();
    moveTo(seconds);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -GRAIN, ArrowRight: GRAIN }[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(at + step);
  }

  return (
    <button
      type="button"
      class="key"
      style={{ left: percentOf(at) }}
      aria-label={`${track.label} at ${at} s`}
      aria-pressed={chosen.value?.id === track.id && chosen.value.index === index}
      onFocus={choose}
      onLostPointerCapture={endGesture}
      {...{ onPointerDown, onPointerMove, onKeyDown }}
    />
  );
}

function ChosenKey() {
  const key = chosenKey();
  if (!key) return null;
  const { track, index } = key;
  const { easing = 'linear' } = track.keyframes[index];
  const options = Object.fromEntries(
    [...EASINGS, ...(typeof easing === 'string' ? [] : ['curve'])].map((name) => [name, titleOf(name)]),
  );
  return (
    <>
      <Select
        label="Easing to the next keyframe"
        value={typeof easing === 'string' ? easing : 'curve'}
        options={options}
        onChange={(name) => changeKeyframe(track, index, { easing: name as Easing })}
      />
      <Button icon={Trash2} label="Delete the keyframe" onClick={deleteChosen} />
    </>
  );
}

const Clock = () => (
  <NumberField label="Time in seconds" value={time.value} min={0} grain={0.01} rate={0.01} onChange={setTime} />
);

const Playhead = () => (
  <>
    <input
      type="range"
      aria-label="Playhead"
      min={0}
      max={length.value}
      step={length.value < 2 ? 0.01 : GRAIN}
      value={time.value}
      onInput={({ currentTarget }) => setTime(currentTarget.valueAsNumber)}
    />
    <div class="playhead" style={{ left: percentOf(Math.min(time.value, length.value)) }} />
  </>
);

/** A drag holds the playhead, so that it sets one keyframe. Closing the timeline pauses. */
function usePlayback(): void {
  useLayoutEffect(() => () => setter(isPlaying)(false), []);
  useSignalEffect(() => {
    if (!isPlaying.value || gesture.value) return;
    let last = performance.now();
    let request = requestAnimationFrame(function advance() {
      const now = performance.now();
      // It goes on from wherever the playhead has been put.
      setTime((time.peek() + (now - last) / 1000) % (currentScene().duration || length.peek()));
      last = now;
      request = requestAnimationFrame(advance);
    });
    return () => {
      cancelAnimationFrame(request);
      setTime(onGrain(time.peek()));
    };
  });
}

export function Timeline() {
  usePlayback();
  useDeleteKey();
  const all = tracks.value;
  const listed =
    all.length > MOST_TRACKS
      ? all.filter(({ handle }) => !handle || selection.value.includes(handle)).slice(0, MOST_TRACKS)
      : all;
  const tick =
    [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60].find((step) => step * TICKS >= length.value) ??
    Math.ceil(length.value / TICKS);
  const ticks = Array.from({ length: Math.floor(length.value / tick) + 1 }, (_, index) => onGrain(index * tick));
  return (
    <section class="timeline" aria-label="Timeline">
      <header>
        <Button icon={SkipBack} label="Go to the start" onClick={() => setTime(0)} />
        <Button
          icon={isPlaying.value ? Pause : Play}
          label={isPlaying.value ? 'Pause' : 'Play'}
          onClick={COMMANDS.play.run}
        />
        <Clock />
        <span class="note">of</span>
        <NumberField
          label="Length of the timeline"
          value={length.value}
          min={0.01}
          max={3600}
          grain={0.5}
          onChange={setter(wantedLength)}
        />
        <span class="note grow">seconds</span>
        <ChosenKey />
      </header>
      <div class="ruler">
        {ticks.map((seconds) => (
          <span key={seconds} style={{ left: percentOf(seconds) }}>
            {seconds}
          </span>
        ))}
        <Playhead />
      </div>
      <div class="tracks">
        {films.value.slice(0, MOST_TRACKS).map((film) => (
          <FrameStrip key={film.handle} film={film} length={length.value} />
        ))}
        {listed.map((track) => (
          <div key={track.id} class="track">
            <span title={track.label}>{track.label}</span>
            <div>
              {[...track.keyframes.keys()].map((index) => (
                <Key key={index} track={track} index={index} />
              ))}
            </div>
          </div>
        ))}
        {all.length + films.value.length === 0 && (
          <p class="note">
            Press the diamond beside a property to set its first keyframe. Then move the playhead and change the value.
          </p>
        )}
        {listed.length < all.length && (
          <p class="note">There are {all.length.toLocaleString('en')} tracks. Select objects to see theirs.</p>
        )}
      </div>
    </section>
  );
}
