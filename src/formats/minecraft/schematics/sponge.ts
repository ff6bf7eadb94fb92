import { IsolithError } from '../../../base/errors.ts';
import { ZERO } from '../../../math/vector.ts';
import { ByteReader } from '../../byte-reader.ts';
import type { ChunkCanvas } from '../../cells/chunk-canvas.ts';
import type { StateTable } from '../block-state.ts';
import { legacyState } from '../legacy/states.ts';
import { badIndex } from '../nbt/packed-indices.ts';
import { type Compound, ifPresent, required } from '../nbt/tags.ts';
import { schematicSize } from './box.ts';

const NEWEST_VERSION = 3;

function readVarint(reader: ByteReader): number {
  let value = 0;
  for (let shift = 0; shift < 35; shift += 7) {
    const byte = reader.uint8();
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
  throw new IsolithError('The blocks are damaged: an index is longer than five bytes.');
}

/** Paints a Sponge schematic of version 1, 2 or 3, with its low corner at the origin. */
export function paintSponge(schematic: Compound, canvas: ChunkCanvas, table: StateTable): void {
  const version = ifPresent(schematic, 'Version', 'number') ?? 1;
  if (version > NEWEST_VERSION) {
    throw new IsolithError(`This is a Sponge schematic of version ${version}; the newest known is ${NEWEST_VERSION}.`);
  }
  const blocks = ifPresent(schematic, 'Blocks', 'compound');
  // From version 3 on, a schematic may hold only biomes or entities.
  if (!blocks && version === NEWEST_VERSION) return;
  const data = blocks ? required(blocks, 'Data', 'bytes') : required(schematic, 'BlockData', 'bytes');
  const palette = (version === 1 ? ifPresent : required)(blocks ?? schematic, 'Palette', 'compound');
  const states = new Map(palette && Object.keys(palette).map((state) => [required(palette, state, 'number'), state]));
  // Version 1 may go without a palette, and use the game's old numbers.
  const stateOf = (index: number) => (palette ? states.get(index) : legacyState(index >> 4, index & 15));

  const numbers: number[] = [];
  const numberOf = (index: number): number => {
    const state = stateOf(index);
    if (state === undefined) throw badIndex(index);
    numbers[index] = table.numberOf(state);
    return numbers[index];
  };
  const reader = new ByteReader(data, 'big');
  canvas.paintRows(ZERO, schematicSize(schematic, data), (row) => {
    for (let x = 0; x < row.length; x++) {
      const index = readVarint(reader);
      row[x] = numbers[index] ?? numberOf(index);
    }
  });
}
