// A scene travels as the entries of its .isolith file, each by its own hash, with a list of them. So a world or an
// environment map is sent once, however many scenes or versions of a scene use it.
import { pack, unpack } from '../formats/isolith/container.ts';
import { encode, load } from '../formats/load.ts';
import type { TaskOptions } from '../formats/task.ts';
import { hashOf } from '../node/hash.ts';
import type { Scene } from '../scene/scene.ts';
import type { Blobs } from './blobs.ts';

const NAME = 'scene.isolith';

/** The hash that stands for a scene, and all the blobs that it takes, by their hashes. */
export async function parcelOf(scene: Scene): Promise<{ hash: string; blobs: Map<string, Uint8Array> }> {
  const entries = [...(await unpack((await encode(scene, NAME)).bytes))].map(([name, bytes]) => ({
    name,
    bytes,
    hash: hashOf(bytes),
  }));
  const list = Buffer.from(JSON.stringify(entries.map(({ name, hash }) => [name, hash])));
  const hash = hashOf(list);
  return { hash, blobs: new Map([...entries.map((entry) => [entry.hash, entry.bytes] as const), [hash, list]]) };
}

/** Reads the scene from its blobs alone: nothing on the disk is opened for it, and nothing in it is run. */
export async function openParcel(hash: string, blobs: Blobs, options: TaskOptions): Promise<Scene> {
  const list: [name: string, hash: string][] = JSON.parse(new TextDecoder().decode(await blobs.get(hash)));
  const entries = await Promise.all(list.map(async ([name, part]) => [name, await blobs.get(part)] as const));
  return load(await pack(new Map(entries)), { ...options, name: NAME, files: {} });
}
