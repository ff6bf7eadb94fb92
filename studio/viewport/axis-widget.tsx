import { computed, effect } from '@preact/signals';
import { math, type Vec2 } from 'isolith';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { AXES } from '../state/placement.ts';
import { shown, time } from '../state/project.ts';
import { dependOn } from '../state/watch.ts';
import { AXIS_COLORS, cleared } from './canvas.ts';
import { jumpView, looksThroughCamera, resolvedCamera, view } from './view.ts';

/** In CSS pixels. */
const [SIDE, ARM, KNOB] = [88, 30, 9];
/** The buttons over the knobs follow them once the view has rested this long. */
const REST_MILLISECONDS = 80;
const LETTERS = ['M-2.5-3.2l5 6.4m0-6.4l-5 6.4', 'M-2.7-3.2L0 .4l2.7-3.6M0 .4v3', 'M-2.4-3h4.8l-4.8 6h4.8'].map(
  (path) => new Path2D(path),
);

/** For each axis, the views from its two ends as azimuth and elevation. */
const SIDES: readonly { name: string; axis: number; sign: number; from: Vec2 }[] = [
  { name: 'right', axis: 0, sign: 1, from: [90, 0] },
  { name: 'left', axis: 0, sign: -1, from: [-90, 0] },
  { name: 'top', axis: 1, sign: 1, from: [0, 90] },
  { name: 'bottom', axis: 1, sign: -1, from: [0, -90] },
  { name: 'front', axis: 2, sign: 1, from: [0, 0] },
  { name: 'back', axis: 2, sign: -1, from: [180, 0] },
];

/** The sides, with their places from the widget's middle. */
const knobs = computed(() => {
  dependOn(...(looksThroughCamera.value ? [time, shown] : [view]));
  const { right, up, forward } = resolvedCamera();
  return SIDES.map((side) => {
    const [x, y, depth] = [right, up, forward].map((along) => side.sign * ARM * math.dot(AXES[side.axis], along));
    return { ...side, x, y: -y, depth };
  });
});

function paint(canvas: HTMLCanvasElement, placed: typeof knobs.value): void {
  const context = cleared(canvas, [SIDE, SIDE]);
  context.translate(SIDE / 2, SIDE / 2);
  Object.assign(context, { lineCap: 'round', lineJoin: 'round', lineWidth: 2 });
  for (const { axis, x, y } of placed.filter(({ sign }) => sign > 0)) {
    context.strokeStyle = AXIS_COLORS[axis];
    context.beginPath();
    context.moveTo(0, 0);
    context.lineTo(x, y);
    context.stroke();
  }
  context.lineWidth = 1.5;
  for (const { axis, sign, x, y } of placed.toSorted((a, b) => b.depth - a.depth)) {
    context.fillStyle = sign > 0 ? AXIS_COLORS[axis] : '#1a1c2066';
    context.strokeStyle = sign > 0 ? '#101114' : AXIS_COLORS[axis];
    context.translate(x, y);
    context.beginPath();
    context.arc(0, 0, sign > 0 ? KNOB : KNOB - context.lineWidth / 2, 0, 2 * Math.PI);
    context.fill();
    if (sign > 0) context.stroke(LETTERS[axis]);
    else context.stroke();
    context.translate(-x, -y);
  }
}

export function AxisWidget() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [rested, setRested] = useState(knobs.peek());
  useLayoutEffect(
    () =>
      effect(() => {
        paint(canvas.current as HTMLCanvasElement, knobs.value);
        const timer = setTimeout(setRested, REST_MILLISECONDS, knobs.value);
        return () => clearTimeout(timer);
      }),
    [],
  );
  return (
    <div class="axis-widget">
      <canvas ref={canvas} />
      {rested.map(({ name, x, y, depth, from: [azimuth, elevation] }) => (
        <button
          key={name}
          type="button"
          aria-label={`View from the ${name}`}
          title={`View from the ${name}`}
          style={{ transform: `translate(${x}px, ${y}px)`, zIndex: Math.round(2 * ARM - depth) }}
          onClick={() => jumpView(() => ({ azimuth, elevation }))}
        />
      ))}
    </div>
  );
}
