// Draws what the picture cannot show: shapes that cut or mask, the brush, and the points being edited.

import { computed, effect, signal } from '@preact/signals';
import { math, type NodeHandle, type SceneNode, type Vec2 } from 'isolith';
import { worldFromNode } from '../state/placement.ts';
import { currentScene, edits, selection, shown, time } from '../state/project.ts';
import { stillNode } from '../state/subject.ts';
import { dependOn } from '../state/watch.ts';
import { shows } from '../state/workspace.ts';
import { cleared } from './canvas.ts';
import { wiresOf } from './contours.ts';
import { paintStrokes, pointStrokes } from './figures.ts';
import { Lens } from './lens.ts';
import { looksThroughCamera, view, viewportSize } from './view.ts';

export interface Ghost {
  readonly node: SceneNode;
  readonly worldFromNode: math.Transform;
  readonly color: string;
  /** Set if a click on it selects something. */
  readonly handle?: NodeHandle;
}

/** With more cutters than this, only the selected ones are drawn: the rest would hide the picture. */
const MOST_CUTTERS = 12;
/** Time that a frame may spend on working out new wires. The rest wait for the next. */
const TRACING_MILLISECONDS = 2;
const GRIP_PIXELS = 7;
const COLORS = { subtract: '#ff5d6c', other: '#58b6ff' };

/** What the current tool would do here. */
export const previews = signal<readonly Ghost[]>([]);

const isCutter = ({ op = 'union', hidden }: SceneNode): boolean => op !== 'union' && !hidden;

const selectedCutters = computed(
  () => shown.value && selection.value.filter(({ node }) => isCutter(node)).slice(0, MOST_CUTTERS),
);

function cutterPaths(nodes: readonly SceneNode[], above: readonly number[], found: number[][]): number[][] {
  for (let index = 0; index < nodes.length && found.length <= MOST_CUTTERS; index++) {
    const node = nodes[index];
    if (index > 0 && isCutter(node)) found.push([...above, index]);
    else if (node.type === 'group' && !node.hidden) cutterPaths(node.children, [...above, index], found);
  }
  return found;
}

const cutters = computed(() => {
  const paths =
    shows.cutters.value && !looksThroughCamera.value ? cutterPaths(shown.value.document.objects, [], []) : [];
  return paths.length > MOST_CUTTERS ? [] : paths.flatMap((path) => currentScene().find(path) ?? []);
});

function cutterGhost(handle: NodeHandle, opacity: string): Ghost {
  const node = stillNode(handle);
  return {
    node,
    handle,
    worldFromNode: worldFromNode(handle),
    color: COLORS[node.op === 'subtract' ? 'subtract' : 'other'] + opacity,
  };
}

let drawn: { path: Path2D; handle?: NodeHandle }[] = [];

/** The cutter whose wires pass by a point of the viewport. The picture has nothing of it to click on. */
export function cutterAt([x, y]: Vec2): NodeHandle | undefined {
  const context = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.lineWidth = GRIP_PIXELS;
  return drawn.find(({ path, handle }) => handle && context.isPointInStroke(path, x, y))?.handle;
}

/** Returns whether it drew them all. */
function paint(context: CanvasRenderingContext2D, lens: Lens, ghosts: readonly Ghost[]): boolean {
  const deadline = performance.now() + TRACING_MILLISECONDS;
  let isComplete = true;
  for (const ghost of ghosts) {
    const wires = wiresOf(ghost.node, performance.now() < deadline);
    isComplete &&= wires !== undefined;
    const points = (wires ?? []).map((point) => lens.project(math.transformPoint(ghost.worldFromNode, point)));
    const path = new Path2D();
    for (let index = 0; index < points.length; index += 2) {
      const [from, to] = [points[index], points[index + 1]];
      if (!from || !to) continue;
      path.moveTo(...from);
      path.lineTo(...to);
    }
    context.strokeStyle = ghost.color;
    context.stroke(path);
    drawn.push({ path, handle: ghost.handle });
  }
  return isComplete;
}

/** Returns a function that stops it. */
export function startGhosts(canvas: HTMLCanvasElement): () => void {
  let [request, isBlank] = [0, true];

  function draw(): void {
    request = 0;
    drawn = [];
    const selected = selectedCutters.peek();
    const others = cutters.peek().filter((handle) => handle.path && !selected.includes(handle));
    const ghosts = [
      ...previews.peek(),
      ...selected.map((handle) => cutterGhost(handle, 'ee')),
      ...others.map((handle) => cutterGhost(handle, '70')),
    ];
    isBlank = ghosts.length === 0 && pointStrokes.peek().length === 0;
    const [context, lens] = [cleared(canvas, viewportSize.peek()), new Lens()];
    context.lineWidth = 1.25;
    if (!paint(context, lens, ghosts)) request = requestAnimationFrame(draw);
    for (const strokes of pointStrokes.peek()) paintStrokes(context, lens, strokes);
  }

  const stop = effect(() => {
    dependOn(edits, time, view, looksThroughCamera, viewportSize);
    const hasGhosts = [previews, selectedCutters, cutters, pointStrokes].map(({ value }) => value.length).some(Boolean);
    if (hasGhosts || !isBlank) request ||= requestAnimationFrame(draw);
  });
  return () => {
    stop();
    cancelAnimationFrame(request);
  };
}
