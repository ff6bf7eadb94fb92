// Studio's words for keys, and for the library's errors.
import type { ErrorCode, SceneError, SceneNode } from 'isolith';
import { type Fault, faultOf } from './fault.ts';
import { shown } from './shown.ts';

const TITLES = new Map([
  ['fov', 'Field of view'],
  ['ior', 'Refraction'],
  ['emissionBoost', 'Light boost'],
  ['d', 'SVG path'],
]);

/** `featureSize` reads as "Feature size". */
export const titleOf = (key: string): string =>
  TITLES.get(key) ??
  key
    .replace(/[A-Z]|-/g, (mark) => ` ${mark.replace('-', '').toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());

/** Such as "1 voxel" and "1,200 voxels". */
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** What the items of a list are called. Other lists are coordinates, or have keyframes. */
const ITEMS = new Map(
  Object.entries({ objects: 'object', children: 'part', lights: 'light', modifiers: 'modifier', points: 'point' }),
);

/** These replace an error's `advice`, which only a program or a command line can follow. */
const ADVICE: Partial<Record<ErrorCode, string>> = {
  ENDLESS_SHAPE: 'Intersect what is endless with a box.',
  ENDLESS_TERRAIN: 'Turn Endless off to export it.',
  NOT_LOADED: 'Drop it together with the scene.',
  NOT_PIXEL_ART: 'Export it as pixel art.',
  STREAMED_WORLD: 'Drop only some of its region files.',
  TOO_LARGE_TO_WRITE: 'Export a smaller part, or with less detail.',
};

/** `objects[1].animate.blend[1].value` reads as "Box › blend › keyframe 2". */
function placeOf(path: SceneError['path'], objects: readonly SceneNode[]): string {
  const words: string[] = [];
  let [nodes, isTrack] = [objects, false];
  for (const [depth, key] of path.entries()) {
    if (typeof key === 'number') continue;
    const index = path[depth + 1];
    const node = key === 'objects' || key === 'children' ? nodes[Number(index)] : undefined;
    const [title, count] = [titleOf(key).toLowerCase().replaceAll('.', ' › '), Number(index) + 1];
    if (node) words.splice(0, words.length, node.name ? `“${node.name}”` : titleOf(node.type));
    else if (typeof index !== 'number') words.push(key === 'environment' ? 'sky' : title);
    else if (ITEMS.has(key)) words.push(`${ITEMS.get(key)} ${count}`);
    else words.push(title, ...(isTrack ? [`keyframe ${count}`] : []));
    nodes = node?.type === 'group' ? node.children : [];
    isTrack ||= key === 'animate';
  }
  const said = words.filter((word) => word !== 'animate' && word !== 'value' && word !== 'objects');
  return said.join(' › ').replace(/^./, (first) => first.toUpperCase());
}

function wordsFor(fault: Fault, objects: readonly SceneNode[]): string {
  const { message, cause, reason, path = [], location, code, advice } = fault;
  // What comes before its cause names a file, so a path leads into that file and not into the open scene.
  if (cause && message.endsWith(cause.message)) {
    return message.slice(0, message.length - cause.message.length) + wordsFor(cause, []);
  }
  if (reason === undefined) return code && advice ? message.replace(advice, ADVICE[code] ?? advice) : message;
  const place = location ? `${location.file ?? 'The text'}, line ${location.line}` : placeOf(path, objects);
  return place ? `${place}: ${reason}` : reason;
}

export const messageOf = (error: unknown): string => wordsFor(faultOf(error), shown.peek().document.objects);
