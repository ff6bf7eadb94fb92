import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import decodeBatch from '../../src/formats/minecraft/anvil/decode.task.ts';
import { chunkInSlot, REGION_HEADER_BYTES, SECTOR_BYTES, usedSlots } from '../../src/formats/minecraft/anvil/region.ts';

const SLOTS = 1024;

/** The sectors of each chunk in a region that is finished and holds blocks. */
export async function finishedChunks(region: Uint8Array): Promise<Uint8Array[]> {
  const header = new DataView(region.buffer, region.byteOffset);
  const found = [];
  for (const slot of usedSlots(region)) {
    const { compression, bytes = new Uint8Array() } = chunkInSlot(region, slot);
    const { sections } = await decodeBatch({ chunks: [{ x: 0, z: 0, compression, bytes }], isPlaced: true });
    const [start, length] = [header.getUint32(4 * slot) >>> 8, header.getUint8(4 * slot + 3)];
    if (sections.length > 0) found.push(region.subarray(start * SECTOR_BYTES, (start + length) * SECTOR_BYTES));
  }
  return found;
}

/** Writes a square of regions that holds `count` chunks, taken from `chunks` in turn. Returns the bytes written. */
export function writeTiledWorld(folder: string, chunks: readonly Uint8Array[], count: number): number {
  const regionsAcross = Math.ceil(Math.sqrt(count / SLOTS));
  let written = 0;
  for (let region = 0; region * SLOTS < count; region++) {
    const header = Buffer.alloc(REGION_HEADER_BYTES);
    const parts: Uint8Array[] = [header];
    let sector = REGION_HEADER_BYTES / SECTOR_BYTES;
    for (let slot = 0; slot < Math.min(SLOTS, count - region * SLOTS); slot++) {
      const chunk = chunks[(region * SLOTS + slot) % chunks.length];
      header.writeUInt32BE(sector * 256 + chunk.length / SECTOR_BYTES, 4 * slot);
      parts.push(chunk);
      sector += chunk.length / SECTOR_BYTES;
    }
    const name = `r.${region % regionsAcross}.${Math.floor(region / regionsAcross)}.mca`;
    writeFileSync(join(folder, name), Buffer.concat(parts));
    written += sector * SECTOR_BYTES;
  }
  return written;
}
