import type { SceneDocument } from '../../scene/document.ts';
import { ChunkCanvas } from '../cells/chunk-canvas.ts';
import type { ReadRequest } from '../format.ts';
import { parseState, StateTable } from './block-state.ts';
import { completeStates } from './legacy/neighbours.ts';
import { formOf, surfaceOf, UNKNOWN_SURFACE } from './looks/look.ts';

const NAMES_LISTED = 20;

async function readOverrides({ files, options: { blocks } }: ReadRequest) {
  if (blocks === undefined) return undefined;
  const { parseOverrides } = await import('./looks/overrides.ts');
  return parseOverrides(await files.read(blocks), blocks);
}

/**
 * What every Minecraft reader shares. `paint` stores state numbers as the world's material indices, and each then gets
 * its look, with the block state as its name.
 */
export async function readBlocks(
  request: ReadRequest,
  paint: (canvas: ChunkCanvas, table: StateTable) => unknown,
): Promise<SceneDocument> {
  const overrideOf = await readOverrides(request);
  return ChunkCanvas.read(request, async (canvas) => {
    const table = new StateTable();
    await paint(canvas, table);
    canvas.flush();
    completeStates(canvas.world, table);
    const unknown = new Set<string>();
    for (let number = 1; number < table.states.length; number++) {
      const state = parseState(table.states[number]);
      const surface = surfaceOf(state);
      const override = overrideOf?.(state);
      if (!surface && !override) unknown.add(state.id);
      const look = { ...(surface ?? UNKNOWN_SURFACE), ...formOf(state, table), ...override };
      canvas.world.setMaterial(number, { ...look, name: table.states[number] });
    }
    if (unknown.size === 0) return;
    const more = unknown.size > NAMES_LISTED ? ` and ${unknown.size - NAMES_LISTED} more` : '';
    const names = [...unknown].sort().slice(0, NAMES_LISTED).join(', ');
    request.warn(`Unknown blocks have a fallback colour, which the "blocks" option can replace: ${names}${more}.`);
  });
}
