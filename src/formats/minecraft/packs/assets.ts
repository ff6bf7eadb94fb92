// The kinds of file in a resource pack. As in the game, unknown keys are passed over.
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { attempt, IsolithError } from '../../../base/errors.ts';
import { LIMITS } from '../../../base/limits.ts';
import { decodeTexture } from '../../../image/decode.ts';
import type { BytePicture } from '../../../image/picture.ts';
import type { Blockstate, Condition } from './blockstate.ts';
import type { Model } from './model.ts';
import type { AssetKind } from './pack.ts';

/** Conditions nest, and real ones two or three deep. */
const MOST_BRACKETS = 2 * LIMITS.nesting;

function isTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth += '[{'.includes(bracket) ? 1 : -1;
    if (depth > MOST_BRACKETS) return true;
  }
  return false;
}

/** Packs' files have comments and stray commas, which older versions of the game let pass. */
function parseLeniently(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  if (errors.length === 0) return value;
  throw new IsolithError(`it is not JSON, from line ${text.slice(0, errors[0].offset).split('\n').length}`);
}

function json<Asset>(schema: z.ZodMiniType<Asset>): AssetKind<Asset> {
  return {
    mostBytes: LIMITS.packJsonBytes,
    parse(bytes) {
      const text = new TextDecoder().decode(bytes);
      if (isTooDeep(text)) throw new IsolithError(`it nests past the limit of ${MOST_BRACKETS} levels`);
      const result = schema.safeParse(attempt(() => JSON.parse(text)) ?? parseLeniently(text));
      if (result.success) return result.data;
      const [issue] = result.error.issues;
      const path = issue.path.join('.');
      if (issue.code === 'too_big')
        throw new IsolithError(`"${path}" is past the limit of ${issue.maximum.toLocaleString('en')}`);
      throw new IsolithError(path ? `"${path}" is missing or wrong` : 'it does not hold a JSON object');
    },
  };
}

const number = z.number().check(z.gte(-1e6), z.lte(1e6));
const point = z.tuple([number, number, number]);
const angles = { x: z.optional(number), y: z.optional(number), z: z.optional(number) };

const face = z.optional(
  z.object({
    texture: z.string(),
    uv: z.optional(z.tuple([number, number, number, number])),
    rotation: z.optional(number.check(z.multipleOf(90))),
    cullface: z.optional(z.string()),
    tintindex: z.optional(number),
  }),
);

const element = z.object({
  from: point,
  to: point,
  rotation: z.optional(
    z.object({
      origin: z._default(point, [8, 8, 8]),
      axis: z.optional(z.enum(['x', 'y', 'z'])),
      angle: z.optional(number),
      ...angles,
      rescale: z.optional(z.boolean()),
    }),
  ),
  faces: z.object({ down: face, up: face, north: face, south: face, west: face, east: face }),
  shade: z.catch(z.optional(z.boolean()), undefined),
  light_emission: z.optional(number),
});

const sprite = z.pipe(
  z.object({ sprite: z.string() }),
  z.transform((texture) => texture.sprite),
);

export const MODEL: AssetKind<Model & { readonly loader?: unknown }> = json(
  z.object({
    parent: z.optional(z.string()),
    textures: z.optional(z.record(z.string(), z.union([z.string(), sprite]))),
    elements: z.optional(z.array(element).check(z.maxLength(LIMITS.quadsInVoxel))),
    // A mod's own code reads such a model.
    loader: z.optional(z.unknown()),
  }),
);

const variant = z.object({
  model: z.string(),
  ...angles,
  uvlock: z.optional(z.boolean()),
  weight: z.optional(number.check(z.positive())),
});
const choice = z.pipe(
  z.transform((value: unknown) => (Array.isArray(value) ? value : [value])),
  z.array(variant).check(z.minLength(1), z.maxLength(LIMITS.packChoices)),
);
const condition: z.ZodMiniType<Condition> = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean(), z.array(z.lazy(() => condition))]),
);

export const BLOCKSTATE: AssetKind<Blockstate> = json(
  z.object({
    variants: z.optional(z.record(z.string(), choice)),
    multipart: z.optional(
      z.array(z.object({ when: z.optional(condition), apply: choice })).check(z.maxLength(LIMITS.packChoices)),
    ),
  }),
);

const side = z.optional(z.int().check(z.positive()));
const frameIndex = z.int().check(z.nonnegative());
const metadata = z.object({
  animation: z.optional(
    z.object({
      width: side,
      height: side,
      frames: z.optional(z.array(z.union([frameIndex, z.object({ index: frameIndex })]))),
    }),
  ),
});

export type Animation = z.output<typeof metadata>['animation'];

/** The `.mcmeta` file beside a texture. */
export const METADATA = json(metadata);

const format = z.union([z.number(), z.array(z.number())]);
const formatRange = z.object({
  formats: z.optional(z.union([format, z.object({ min_inclusive: z.number(), max_inclusive: z.number() })])),
  min_format: z.optional(format),
  max_format: z.optional(format),
});
const overlay = z.extend(formatRange, { directory: z.string().check(z.regex(/^\w[\w.-]*$/)) });

export type FormatRange = z.output<typeof formatRange>;

/** `pack.mcmeta`. */
export const PACK_METADATA = json(
  z.object({
    pack: z.optional(z.object({ pack_format: z.optional(z.number()) })),
    overlays: z.optional(z.object({ entries: z.array(overlay).check(z.maxLength(LIMITS.packs)) })),
  }),
);

const resourceFormat = z.object({ resource: z.optional(z.number()), resource_major: z.optional(z.number()) });

/** A client jar's `version.json`. */
export const GAME_VERSION = json(z.object({ pack_version: z.optional(z.union([z.number(), resourceFormat])) }));

export const PICTURE: AssetKind<BytePicture> = {
  mostBytes: LIMITS.packPictureBytes,
  parse: (bytes) => decodeTexture(bytes),
};
