// Baked quads, with their textures and light, as the engine draws them.
import { withoutUndefined } from '../../../base/collections.ts';
import type { VoxelQuad } from '../../../geometry/voxel/storage/block-model.ts';
import type { Material } from '../../../material/material.ts';
import type { TextureImage } from '../../../material/texture-image.ts';
import { hexOf } from '../../../math/color.ts';
import { cross, length, subtract, type Vec3 } from '../../../math/vector.ts';
import type { BakedQuad } from '../packs/bake.ts';
import { hullsOf } from './hulls.ts';
import { emissionMapOf, factsOf, isOpaqueAt } from './texels.ts';

/** As the camera sees an element with a `light_emission` of 15, in a block that does not glow otherwise. */
const ELEMENT_EMISSION = 1;
/** A hull up to this many sixteenths across is the halo of a flame, as on a lit redstone torch. */
const WIDEST_HALO = 8;
/** A halo shows by its own light. It reflects little, or that light would build up inside it. */
const HALO_TINT = '#a0a0a0';

type Writable<Keys> = { -readonly [Key in keyof Keys]: Keys[Key] };

export interface Finish {
  /** The block's own keys. */
  readonly surface: Material;
  /** Undefined for a texture that nothing has. Its quads then take the block's colour. */
  imageOf(id: string): TextureImage | undefined;
  /** For quads with a `tintindex`. */
  readonly tint?: Vec3;
  /** Set where the user has said how clear the block is, so that the textures do not. */
  readonly keepsTransmission: boolean;
}

/** Whether a quad has an area, and stays within a block of its own as the game demands. */
export const isDrawable = ({ corners }: BakedQuad): boolean =>
  length(cross(subtract(corners[1], corners[0]), subtract(corners[3], corners[0]))) > 0 &&
  corners.every((corner) => corner.every((value) => value >= -16 && value <= 32));

/** Finds the faces of halos, and leaves out the wider hulls, which would keep all light from what they outline. */
function withHalos(quads: readonly BakedQuad[], { imageOf }: Finish): [kept: readonly BakedQuad[], halos: BakedQuad[]] {
  const isOpaque = ({ texture, uvs }: BakedQuad): boolean => isOpaqueAt(imageOf(texture), uvs[0], uvs[2]);
  const hulls = hullsOf(quads).filter(({ faces }) => faces.every(isOpaque));
  if (hulls.length === 0) return [quads, []];
  const outlines = hulls.flatMap(({ faces, diagonal }) => (diagonal > WIDEST_HALO ? faces : []));
  const kept = quads.filter((quad) => !outlines.includes(quad));
  return [kept, hulls.flatMap(({ faces, diagonal }) => (diagonal > WIDEST_HALO ? [] : faces))];
}

export function finishQuads(model: readonly BakedQuad[], finish: Finish): VoxelQuad[] {
  const { surface, imageOf, tint, keepsTransmission } = finish;
  const [baked, halos] = withHalos(model, finish);
  const images = baked.map((quad) => imageOf(quad.texture));
  const namesItsLights = baked.some((quad) => quad.lightEmission);
  const isLamp = Boolean(surface.emission) && !namesItsLights;
  const peak = isLamp ? Math.max(...images.map((image) => (image ? factsOf(image).peak : 0))) : 0;
  const tintText = tint && hexOf(tint);
  return baked.map((quad, at) => {
    const src = images[at];
    const isHalo = halos.includes(quad);
    // In a block that is no lamp, such as a repeater, the torch that a halo is around glows all the same.
    const isFlame = !isLamp && halos.some((halo) => halo.texture === quad.texture);
    const hasGlowMap = (isLamp || isFlame) && src && !isHalo && !quad.tint && quad.tintindex === undefined;
    const emissionMap = hasGlowMap ? emissionMapOf(src, isLamp ? peak : factsOf(src).peak) : src;
    const level = quad.lightEmission || (isFlame ? 15 : 0);
    const ownEmission = level ? surface.emission || (ELEMENT_EMISSION * level) / 15 : 0;
    const transmission = src && !keepsTransmission ? Number(factsOf(src).isTranslucent) : undefined;
    const ownTint = quad.tint ?? (quad.tintindex === undefined ? undefined : tintText);
    const emission = namesItsLights || isFlame ? ownEmission : src && !emissionMap ? 0 : undefined;
    // Keys are in the order of the schema, so that checked copies have the same text.
    const made: Partial<Writable<VoxelQuad>> = {};
    if (src && isHalo) made.texture = { src, tint: HALO_TINT, emissionMap: src };
    else if (src)
      made.texture =
        ownTint || emissionMap !== src
          ? withoutUndefined({ src, tint: ownTint, emissionMap: emissionMap === src ? undefined : emissionMap })
          : { src };
    if (transmission !== undefined && transmission !== (surface.transmission ?? 0)) made.transmission = transmission;
    if (emission !== undefined) made.emission = emission;
    made.corners = quad.corners as VoxelQuad['corners'];
    made.uv = quad.uvs.map((uv) => [uv[0] / 16, uv[1] / 16]) as unknown as VoxelQuad['uv'];
    if (quad.cullface) made.cullface = quad.cullface;
    return made as VoxelQuad;
  });
}
