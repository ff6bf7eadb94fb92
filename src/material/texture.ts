import * as z from 'zod/mini';
import { notLoaded } from '../base/errors.ts';
import { color, optional, positive } from '../base/fields.ts';
import { perAxis, type Vec3 } from '../math/vector.ts';
import type { TextureImage } from './texture-image.ts';

/** `instanceof` without importing the class, so that a page with no textures ships none of its code. */
export const isTextureImage = (value: unknown): value is TextureImage => typeof Object(value).mipmaps === 'function';

/** A file's path, which loading replaces with its pixels. */
const image = z.union([z.string(), z.custom<TextureImage>(isTextureImage)]);

export const textureSchema = z.strictObject({
  src: image,
  size: optional(positive, "The width of one copy of the image, in the object's units.", 1),
  tint: optional(color, 'Multiplies the colours of the image.', '#ffffff'),
  emissionMap: optional(image, 'The colours that `emission` multiplies, in place of those of `src`.'),
  roughnessMap: optional(image, 'Its green channel is the roughness.'),
  normalMap: optional(image, "Normals in tangent space, with green towards the image's top."),
});

/**
 * Images that stand in for a material's `color` and more. Texels of `src` with alpha below a half are cut out. On a
 * material with `transmission` nothing is cut out, and alpha is the share of a texel that is not clear.
 */
export type Texture = Readonly<z.output<typeof textureSchema>>;

/** The keys of a texture that hold an image. */
export const TEXTURE_MAPS = ['src', 'emissionMap', 'roughnessMap', 'normalMap'] as const;

export function imageOf(map: Texture['src']): TextureImage {
  if (typeof map !== 'string') return map;
  throw notLoaded(`The texture "${map.slice(0, 200)}"`);
}

export const hasCutOuts = ({ texture, transmission }: { texture?: Texture; transmission?: number }): boolean =>
  texture !== undefined && !transmission && imageOf(texture.src).hasHoles;

/** The mean linear colour of its image, which can be divided by. It is white until the image has loaded. */
export const meanTexelOf = ({ src }: Texture): Vec3 =>
  perAxis((axis) => (typeof src === 'string' ? 1 : Math.max(src.mean.color[axis], 1e-4)));
