// An image that is dropped on something becomes its texture, in place of being opened.
import { loadTexture, type Vec2 } from 'isolith';
import { ask, notify, runTask } from '../state/notices.ts';
import { currentScene, untilFreeToEdit } from '../state/project.ts';
import { screen } from '../state/workspace.ts';
import { textureTargetAt } from '../tools/texture.ts';
import type { GivenFiles } from './main-files.ts';

/** With those that make no texture, so that their refusal names the formats that do. */
const IMAGE = /\.(png|jpe?g|webp|tga|bmp|gif|avif|heic|tiff?|svg)$/i;
const WHERE = 'To use it as a texture, drop it on an object or a swatch.';

/** A drop that just misses its object must not close the scene. */
async function opensAsHeightmap(name: string): Promise<boolean> {
  if (!/\.png$/i.test(name)) {
    notify(`${name} is an image. ${WHERE}`, 'warning');
    return false;
  }
  if (screen.peek() !== 'editor' || currentScene().objects.length === 0) return true;
  const text = `${WHERE} As a heightmap it becomes land, in a scene of its own.`;
  return (await ask(`Open ${name} as a heightmap?`, text, ['Cancel', 'Open it'])) === 'Open it';
}

/** Gives whether the files were one image, which is not to be opened. */
export async function takeTexture(files: GivenFiles, point: Vec2): Promise<boolean> {
  const [[name, file], ...others] = Object.entries(files);
  if (others.length > 0 || !IMAGE.test(name)) return false;
  const target = textureTargetAt(point);
  if (!target) return !(await opensAsHeightmap(name));
  await runTask(`Reading ${name}`, async ({ signal }) => {
    const image = await loadTexture(file, { name, signal });
    await untilFreeToEdit();
    target(image);
  });
  return true;
}
