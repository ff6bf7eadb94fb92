import { runTask } from '../state/notices.ts';
import { titleOf } from '../state/schema.ts';
import { stemOf } from './bundle.ts';
import { readProject, show } from './open.ts';

const scenes = import.meta.glob<string>(['../../examples/gallery/*.{json,jsonc}', '../../examples/*.jsonc'], {
  query: '?raw',
  import: 'default',
});
const thumbnails = import.meta.glob<string>('../../docs/images/gallery/*.{webp,jpg,png}', {
  query: '?url',
  import: 'default',
  eager: true,
});

const fileNameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const GALLERY = Object.entries(scenes).map(([path, read]) => {
  const name = fileNameOf(path);
  const title = titleOf(stemOf(name));
  return {
    title,
    thumbnail: Object.entries(thumbnails).find(([image]) => stemOf(fileNameOf(image)) === stemOf(name))?.[1],
    open: () =>
      runTask(`Opening ${title}`, async (control) =>
        show(await readProject({ [name]: new Blob([await read()]) }, control)),
      ),
  };
});
