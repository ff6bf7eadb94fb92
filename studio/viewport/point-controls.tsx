import { math } from 'isolith';
import { Plus, Spline, Trash2 } from 'lucide-preact';
import { shown, time } from '../state/project.ts';
import { dependOn, useFacts } from '../state/watch.ts';
import { hasHandles } from '../tools/points/contour.ts';
import {
  DRAWN_TYPES,
  dropSketch,
  finishSketch,
  placedSketch,
  sketch,
  startSketch,
  takeBackPoint,
} from '../tools/points/drawing.ts';
import {
  addAfterChosen,
  choose,
  chooseNext,
  chosen,
  deleteChosen,
  moveChosen,
  nudgeChosen,
  refusal,
  toggleChosenCurve,
} from '../tools/points/editing.ts';
import { Button } from '../ui/controls.tsx';
import { NumberField } from '../ui/number-field.tsx';
import { useToolKeys } from './overlay.tsx';

type Keys = Readonly<Record<string, () => void>>;

const SKETCH_KEYS: Keys = {
  Enter: finishSketch,
  Escape: dropSketch,
  Backspace: takeBackPoint,
  Delete: takeBackPoint,
  'Mod+z': takeBackPoint,
};
const FIGURE_KEYS: Keys = { '.': () => chooseNext(1), ',': () => chooseNext(-1) };
const POINT_KEYS: Keys = {
  ...FIGURE_KEYS,
  Enter: toggleChosenCurve,
  Escape: () => choose(undefined),
  Backspace: deleteChosen,
  Delete: deleteChosen,
  '+': addAfterChosen,
  Insert: addAfterChosen,
  ArrowLeft: () => nudgeChosen(-1, 0),
  ArrowRight: () => nudgeChosen(1, 0),
  ArrowUp: () => nudgeChosen(0, 1),
  ArrowDown: () => nudgeChosen(0, -1),
};

function onKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const keys = sketch.peek() ? SKETCH_KEYS : chosen.peek() ? POINT_KEYS : FIGURE_KEYS;
  const act = keys[ctrlKey || metaKey ? `Mod+${key}` : key];
  act?.();
  return act !== undefined;
}

function PointFields({ point: { anchor, figure } }: { point: NonNullable<typeof chosen.value> }) {
  return (
    <>
      {[...(figure.isFlat ? 'xy' : 'xyz')].map((name, axis) => (
        <NumberField
          key={name}
          label={`Point ${name}`}
          class={`axis-${name}`}
          value={anchor.point[axis]}
          onChange={(value) => moveChosen(math.perAxis((other) => (other === axis ? value : anchor.point[other])))}
        />
      ))}
      {figure.takesHandles && (
        <Button
          icon={Spline}
          label="Smooth"
          tooltip="Smooth (Enter)"
          isOn={hasHandles(anchor)}
          onClick={toggleChosenCurve}
        />
      )}
      <Button icon={Plus} label="Add a point" tooltip="Add a point (+)" onClick={addAfterChosen} />
      <Button icon={Trash2} label="Delete the point" tooltip="Delete the point (Delete)" onClick={deleteChosen} />
    </>
  );
}

function Controls() {
  // The fields follow a drag as the panels do, and not in each frame.
  dependOn(shown, time);
  useFacts([chosen], () => chosen.peek()?.address);
  const point = chosen.peek();
  if (point) return <PointFields point={point} />;
  if (sketch.value) {
    return (
      <>
        <p>Click for a corner{placedSketch(sketch.value).takesHandles && ', drag for a curve'}.</p>
        <Button class="quiet" label="Cancel" tooltip="Cancel (Escape)" onClick={dropSketch} />
        <Button class="primary" label="Finish" tooltip="Finish (Enter)" onClick={finishSketch} />
      </>
    );
  }
  return (
    <>
      <p>Draw</p>
      {(Object.keys(DRAWN_TYPES) as (keyof typeof DRAWN_TYPES)[]).map((type) => (
        <Button key={type} class="drawn-type" label={DRAWN_TYPES[type]} onClick={() => startSketch(type)} />
      ))}
    </>
  );
}

export function PointBar() {
  useToolKeys(onKey);
  return (
    <>
      <div class="floating" role="toolbar" aria-label="Points">
        <Controls />
      </div>
      {refusal.value && (
        <div class="floating fault" role="alert">
          {refusal.value}
        </div>
      )}
    </>
  );
}
