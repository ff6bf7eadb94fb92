import { loadTerrain, type NodeHandle, type TerrainNode, type TerrainWorld } from 'isolith';
import { runTask } from '../state/notices.ts';
import { currentScene, edit, select } from '../state/project.ts';
import { defined } from '../state/subject.ts';
import { frame } from '../viewport/view.ts';

/** Generates land on workers, as a new node or with new settings for one. What was changed by hand is kept. */
export const generateTerrain = (changes: object, handle?: NodeHandle): Promise<unknown> =>
  runTask('Generating terrain', async (control) => {
    const [scene, old] = [currentScene(), handle?.node as TerrainNode | undefined];
    const node: TerrainNode = defined({ ...old, type: 'terrain', ...changes });
    const world = await loadTerrain(node, { ...control, edits: (old?.world as TerrainWorld | undefined)?.saveEdits() });
    if (scene !== currentScene()) return world.dispose();
    if (handle) return edit('Change terrain', () => scene.update(handle, { ...changes, world }));
    select([edit('New terrain', () => scene.add({ ...node, world }))]);
    return frame();
  });

export const newTerrain = (): Promise<unknown> =>
  generateTerrain({ seed: 1 + Math.floor(Math.random() * 9999), size: [256, 96, 256], featureSize: 0.5 });
