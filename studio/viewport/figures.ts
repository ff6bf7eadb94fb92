// Draws the profiles and paths that the points tool edits.
import { computed } from '@preact/signals';
import { math, type Vec3 } from 'isolith';
import { toolName } from '../state/workspace.ts';
import type { Placed } from '../tools/points/aim.ts';
import { polylineOf } from '../tools/points/contour.ts';
import { placedSketch, sketch } from '../tools/points/drawing.ts';
import { chosen, figures } from '../tools/points/editing.ts';
import { ACCENT, AXIS_COLORS } from './canvas.ts';
import type { Lens } from './lens.ts';
import { aimedAt } from './overlay.tsx';
import { sizeInView, view } from './view.ts';

/** A revolve's axis reaches this many times `sizeInView` each way. */
const AXIS_REACH = 1.4;
const [BLUE, EDGE] = ['#4fc3ff', '#111215b0'];
const DASHES = [5, 6];

/** Polylines in one style. One of a single point is a dot. */
interface Strokes {
  readonly lines: readonly (readonly Vec3[])[];
  readonly worldFromLines: math.Transform;
  readonly color: string;
  /** In CSS pixels. */
  readonly width: number;
  readonly isDashed?: boolean;
}

function revolveAxis(worldFromLines: math.Transform): Strokes {
  const reach = (AXIS_REACH * sizeInView()) / math.length(math.transformDirection(worldFromLines, [0, 1, 0]));
  const ends = [-reach, reach].map((y): Vec3 => [0, y, 0]);
  return { lines: [ends], worldFromLines, color: AXIS_COLORS[1], width: 1.5, isDashed: true };
}

function strokesOf({ contours, worldFromFigure: worldFromLines, takesHandles, nodeFromProfile }: Placed): Strokes[] {
  const anchors = contours.flatMap((contour) => contour.anchors);
  const arms = (takesHandles ? anchors : []).flatMap(({ point, before, after }) =>
    [before, after].flatMap((end) => (end ? [[point, end]] : [])),
  );
  return [
    ...(nodeFromProfile ? [revolveAxis(math.compose(worldFromLines, math.invert(nodeFromProfile)))] : []),
    { lines: arms, worldFromLines, color: '#fff', width: 1 },
    { lines: contours.map(polylineOf), worldFromLines, color: BLUE, width: 2 },
    { lines: arms.map(([, end]) => [end]), worldFromLines, color: BLUE, width: 6 },
    { lines: anchors.map(({ point }) => [point]), worldFromLines, color: '#fff', width: 8 },
  ];
}

/** Apart from the highlights, so that moving the pointer does not make them again. */
const figureStrokes = computed(
  () => view.value && (sketch.value ? [placedSketch(sketch.value)] : figures.value).flatMap(strokesOf),
);

function highlights(): Strokes[] {
  const [drawn, point, aim, worldFromLines] = [sketch.value, chosen.value, aimedAt.value, math.IDENTITY];
  const last = drawn?.anchors.at(-1);
  const pen = drawn && last && math.transformPoint(placedSketch(drawn).worldFromFigure, last.point);
  const held = point && math.transformPoint(point.figure.worldFromFigure, point.anchor.point);
  return [
    { lines: pen && aim ? [[pen, aim]] : [], worldFromLines, color: BLUE, width: 1.5, isDashed: true },
    { lines: aim ? [[aim]] : [], worldFromLines, color: '#fff9', width: 12 },
    { lines: held ? [[held]] : [], worldFromLines, color: ACCENT, width: 12 },
  ];
}

export const pointStrokes = computed(() =>
  toolName.value === 'points' ? [...figureStrokes.value, ...highlights()].filter(({ lines }) => lines.length > 0) : [],
);

/** With a dark edge, which shows on any picture. A line breaks where it passes behind the camera. */
export function paintStrokes(context: CanvasRenderingContext2D, lens: Lens, strokes: Strokes): void {
  const { lines, worldFromLines, color, width, isDashed } = strokes;
  context.beginPath();
  for (const line of lines) {
    const places = line.map((point) => lens.project(math.transformPoint(worldFromLines, point)));
    for (const [index, place] of places.entries()) {
      if (!place) continue;
      if (places[index - 1]) context.lineTo(...place);
      else context.moveTo(...place);
      // The caps of a very short line draw a dot.
      if (line.length === 1) context.lineTo(place[0] + 0.01, place[1]);
    }
  }
  context.setLineDash(isDashed ? DASHES : []);
  Object.assign(context, { lineCap: 'round', lineJoin: 'round', lineWidth: width + 2, strokeStyle: EDGE }).stroke();
  Object.assign(context, { lineWidth: width, strokeStyle: color }).stroke();
}
