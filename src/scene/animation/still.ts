import type { SceneDocument, SceneNode, SceneSettings } from '../document.ts';
import { sourceOfStill } from '../edit/find.ts';
import { checkStillNode } from '../schema/check-node.ts';
import { checkStillSetting, mapSettings } from '../schema/check-settings.ts';
import { endOf, sample } from './sample.ts';

const listEnds = new WeakMap<readonly SceneNode[], number>();

function endOfList(nodes: readonly SceneNode[]): number {
  const end = listEnds.get(nodes) ?? nodes.reduce((latest, node) => Math.max(latest, endOfNode(node)), -Infinity);
  listEnds.set(nodes, end);
  return end;
}

const endOfNode = (node: SceneNode): number =>
  node.type === 'group' ? Math.max(endOf(node), endOfList(node.children)) : endOf(node);

export function endOfSettings(settings: SceneSettings): number {
  let end = endOfList(Object.values(settings.definitions ?? {}));
  mapSettings(settings, (subject) => {
    end = Math.max(end, endOf(subject));
    return subject;
  });
  return end;
}

/** The time of a scene's last keyframe, or -Infinity if it has none. */
export const endOfDocument = (document: SceneDocument): number =>
  Math.max(endOfSettings(document), endOfList(document.objects));

/** Keeps a node that has come to rest identical from frame to frame, so that nothing is uploaded for it. */
const latestStills = new WeakMap<SceneNode, { time: number; still: SceneNode }>();

function stillNode(node: SceneNode, moment: number): SceneNode {
  const end = endOfNode(node);
  if (end === -Infinity) return node;
  const time = Math.min(moment, end);
  const latest = latestStills.get(node);
  if (latest?.time === time) return latest.still;
  const own = sample<SceneNode>(node, time, checkStillNode);
  const still = own.type === 'group' ? { ...own, children: stillList(own.children, time) } : own;
  latestStills.set(node, { time, still });
  sourceOfStill.set(still, node);
  return still;
}

const stillList = (nodes: readonly SceneNode[], time: number): readonly SceneNode[] =>
  endOfList(nodes) === -Infinity ? nodes : nodes.map((node) => stillNode(node, time));

/** A scene at a moment. What has no keyframes is shared. */
export function stillDocument(document: SceneDocument, time: number): SceneDocument {
  const settings = mapSettings(document, (subject, kind) =>
    sample(subject, time, (still) => checkStillSetting(kind, still)),
  );
  const entries = Object.entries(document.definitions ?? {});
  const definitions = entries.some(([, node]) => endOfNode(node) > -Infinity) && {
    definitions: Object.fromEntries(entries.map(([name, node]) => [name, stillNode(node, time)])),
  };
  return { ...settings, ...definitions, objects: stillList(document.objects, time) };
}
