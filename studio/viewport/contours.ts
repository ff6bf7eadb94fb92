// A wire drawing of any shape: where its surface crosses a few planes. It needs only the shape's distance.
import { math, Scene, type SceneNode, type Vec3 } from 'isolith';
import { ownBounds } from '../state/placement.ts';
import { currentScene } from '../state/project.ts';

/** Both ends of each segment, in the node's own space. */
export type Wires = readonly Vec3[];

const CELLS = 24;
/** From the middle to the side of the bounds. The outer planes catch a box's edges and a cylinder's rims. */
const PLANES = [-0.98, 0, 0.98];
/** An outer plane that is filled less than this only grazes a curve, and would be clutter. */
const LEAST_FACE = 0.3;
const MOST_REMEMBERED = 256;
/** What loading adds to a node. Its `src` already tells them apart. */
const ATTACHMENTS = ['samples', 'world', 'font'];
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

const probe = new Scene();
const byNode = new WeakMap<SceneNode, Wires>();
const byForm = new Map<string, Wires>();

/** Marching squares over a plane whose grid point (u, v) is `pointAt(u, v)`, if the share `least` of it is solid. */
function traceSlice(pointAt: (u: number, v: number) => Vec3, least: number): Vec3[] {
  const rows = Array.from({ length: CELLS + 1 }, (_, v) =>
    Array.from({ length: CELLS + 1 }, (_, u) => probe.distance(pointAt(u, v))),
  );
  if (rows.flat().filter((distance) => distance < 0).length < least * CELLS ** 2) return [];
  const wires: Vec3[] = [];
  for (let v = 0; v < CELLS; v++) {
    for (let u = 0; u < CELLS; u++) {
      for (const [index, [u0, v0]] of CORNERS.entries()) {
        const [u1, v1] = CORNERS[(index + 1) % 4];
        const [from, to] = [rows[v + v0][u + u0], rows[v + v1][u + u1]];
        if (from < 0 === to < 0) continue;
        const share = from / (from - to);
        wires.push(pointAt(u + u0 + share * (u1 - u0), v + v0 + share * (v1 - v0)));
      }
    }
  }
  return wires;
}

function trace(form: SceneNode): Wires {
  const bounds = ownBounds(form);
  if (!bounds) return [];
  const { definitions, materials } = currentScene().at(currentScene().time);
  probe.reset({ definitions, materials, objects: [form] });
  probe.clearHistory();
  const [centre, half] = [math.centreOf(bounds), math.scale(math.sizeOf(bounds), 0.5)];
  // The bounds fall just inside a row of samples, which keeps corners sharp.
  const spread = (step: number): number => ((step - CELLS / 2) / (CELLS / 2 - 1)) * 0.995;
  const wires: Vec3[] = [];
  for (let across = 0; across < 3; across++) {
    for (const plane of PLANES) {
      const pointAt = (u: number, v: number): Vec3 => {
        const shares = [plane, spread(u), spread(v)];
        return math.perAxis((axis) => centre[axis] + half[axis] * shares[(axis + 3 - across) % 3]);
      };
      wires.push(...traceSlice(pointAt, plane === 0 ? 0 : LEAST_FACE));
    }
  }
  return wires;
}

/** Undefined if they are not known yet and `mayTrace` is false. Moving a node does not change them. */
export function wiresOf(node: SceneNode, mayTrace = true): Wires | undefined {
  if (byNode.has(node)) return byNode.get(node);
  const { position, rotation, quaternion, scale, op, blend, chamfer, name, color, material, hidden, ...form } = node;
  const key = JSON.stringify(form, (field, value) => (ATTACHMENTS.includes(field) ? undefined : value));
  const wires = byForm.get(key) ?? (mayTrace ? trace(form) : undefined);
  if (!wires) return undefined;
  if (byForm.size >= MOST_REMEMBERED) byForm.clear();
  byForm.set(key, wires);
  byNode.set(node, wires);
  return wires;
}
