import { IsolithError } from '../base/errors.ts';
import { fetchFile } from '../formats/common/files.ts';
import type { Files } from '../formats/common/format.ts';
import { load } from '../formats/load.ts';
import type { Scene } from '../query/scene.ts';
import { readLook } from './attributes.ts';

function urlOf(name: string, address: string): URL {
  if (URL.canParse(address, document.baseURI)) return new URL(address, document.baseURI);
  throw new IsolithError(`The viewer's ${name}="${address}" is wrong: expected a URL.`);
}

/** Loads a viewer's `src`. The page names its packs, so unlike the files that a scene names they may be on any site. */
export async function loadFile(
  host: Element,
  src: string,
  options: { signal: AbortSignal; onProgress(share: number): void },
): Promise<Scene> {
  const look = readLook(host);
  const addresses = host.getAttribute('packs')?.match(/\S*[^\s,]/g) ?? [];
  const urls = addresses.map((address) => urlOf('packs', address));
  // The paths show in messages, and a query may hold secrets.
  const packs = urls.map(({ pathname }, index) => `packs[${index}] ${pathname.split('/').at(-1)}`);
  // The code that `load` needs comes while the file does.
  const [{ files, path }] = await Promise.all([
    import('../formats/sources.ts').then(({ openSource }) => openSource(urlOf('src', src), options)),
    import('../formats/read-scene.ts'),
  ]);
  const read: Files['read'] = async (wanted) =>
    packs.includes(wanted) ? (await fetchFile(urls[packs.indexOf(wanted)], options)).bytes : files.read(wanted);
  return load(path, { ...options, files: { ...files, read }, look, ...(packs.length > 0 && { packs }) });
}
