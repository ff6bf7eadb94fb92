import earcut from 'earcut';
import { IsolithError } from '../../base/errors.ts';
import { decodeTexture } from '../../image/decode.ts';
import { linearFromSrgb } from '../../math/color.ts';
import { GrowingArray } from '../../mesh/growing-array.ts';
import { checkTriangleCount, type Model, type ModelPart } from '../../mesh/model/model.ts';
import type { ReadRequest } from '../format.ts';
import { forEachLine, type ModelReader, numberIn, upright, warnOnFailure, withTexture } from '../mesh-reader.ts';
import { type Look, readLooks } from './read-materials.ts';

const NONE = 2 ** 32 - 1;

interface Statements {
  readonly positions: GrowingArray<Float32Array>;
  /** sRGB, with -1 for a vertex that has none. */
  readonly colors: GrowingArray<Float32Array>;
  readonly uvs: GrowingArray<Float32Array>;
  /** By material: for each face its line, its number of corners, and each corner's vertex and texture coordinate. */
  readonly faces: Map<string, GrowingArray<Uint32Array>>;
  readonly libraries: Set<string>;
}

export const readModel: ModelReader = async (request) => {
  const statements = parse(request.bytes);
  const looks = await readLooks(request, [...statements.libraries], [...statements.faces.keys()]);
  // Scanners write vertex colours from 0 to 255.
  const colorScale = statements.colors.view().some((value) => value > 2) ? 1 / 255 : 1;
  let model: Model = [...statements.faces].map(([name, faces]) =>
    partOf(statements, triangulate(statements, faces.view()), looks.get(name) ?? { material: {} }, colorScale),
  );
  if (statements.libraries.size === 0 && !request.options.colorMap) model = await withDiffuseMap(model, request);
  return upright(model, request.options.up ?? 'y');
};

function parse(bytes: Uint8Array): Statements {
  const [positions, colors, uvs] = [0, 1, 2].map(() => new GrowingArray(Float32Array));
  const statements: Statements = { positions, colors, uvs, faces: new Map(), libraries: new Set() };
  let material = '';
  let triangles = 0;
  forEachLine(bytes, (text, line) => {
    const words = text.split(/\s+/);
    const comment = words.findIndex((word) => word.startsWith('#'));
    if (comment >= 0) words.length = comment;
    const number = (at: number): number => numberIn(words[at], line);
    if (words[0] === 'v') {
      positions.push3(number(1), number(2), number(3));
      if (words.length >= 7) colors.push3(number(4), number(5), number(6));
      else colors.push3(-1, -1, -1);
    } else if (words[0] === 'vt') {
      uvs.push(number(1));
      uvs.push(words.length > 2 ? number(2) : 0);
    } else if (words[0] === 'f') {
      if (words.length < 4) throw new IsolithError(`Line ${line}: a face needs 3 corners. The file may be cut short.`);
      triangles += words.length - 3;
      checkTriangleCount(triangles);
      const faces = statements.faces.get(material) ?? new GrowingArray(Uint32Array);
      statements.faces.set(material, faces);
      faces.push(line);
      faces.push(words.length - 1);
      for (let at = 1; at < words.length; at++) {
        const [vertex, uv] = words[at].split('/');
        faces.push(indexIn(vertex, positions.length / 3, line));
        faces.push(uv && uv !== '0' ? indexIn(uv, uvs.length / 2, line) : NONE);
      }
    } else if (words[0] === 'usemtl') material = text.slice('usemtl'.length).trim();
    else if (words[0] === 'mtllib') statements.libraries.add(text.slice('mtllib'.length).trim());
  });
  return statements;
}

/** Indices count from 1, or back from the latest entry. */
function indexIn(word: string, countSoFar: number, line: number): number {
  const written = numberIn(word, line);
  const index = written < 0 ? countSoFar + written : written - 1;
  if (Number.isInteger(index) && index >= 0 && index < NONE) return index;
  throw new IsolithError(`Line ${line}: there is no vertex ${written}.`);
}

/** Returns the vertex and the texture coordinate of each triangle's corners. */
function triangulate({ positions }: Statements, faces: Uint32Array): Uint32Array {
  const corners = new GrowingArray(Uint32Array);
  for (let at = 0; at < faces.length; at += 2 + 2 * faces[at + 1]) {
    const vertices: number[] = [];
    for (let corner = 0; corner < faces[at + 1]; corner++) {
      const vertex = faces[at + 2 + 2 * corner];
      if (vertex >= positions.length / 3)
        throw new IsolithError(`Line ${faces[at]}: there is no vertex ${vertex + 1}.`);
      vertices.push(vertex);
    }
    for (const corner of vertices.length === 3 ? [0, 1, 2] : splitPolygon(vertices, positions.values)) {
      corners.push(vertices[corner]);
      corners.push(faces[at + 3 + 2 * corner]);
    }
  }
  return corners.view();
}

/** Splits a polygon that may be concave, as seen along its normal. */
function splitPolygon(vertices: readonly number[], positions: Float32Array): number[] {
  const normal = [0, 1, 2].map((axis) =>
    vertices.reduce((area, vertex, corner) => {
      const [from, to] = [3 * vertex, 3 * vertices[(corner + 1) % vertices.length]];
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      return area + (positions[from + u] - positions[to + u]) * (positions[from + v] + positions[to + v]);
    }, 0),
  );
  const axis = normal.reduce((best, area, other) => (Math.abs(area) > Math.abs(normal[best]) ? other : best), 0);
  const [u, v] = normal[axis] > 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
  const flat: number[] = [];
  for (const vertex of vertices) flat.push(positions[3 * vertex + u], positions[3 * vertex + v]);
  return earcut(flat);
}

function partOf(statements: Statements, corners: Uint32Array, look: Look, colorScale: number): ModelPart {
  const count = corners.length / 2;
  const { scale = [1, 1], offset = [0, 0] } = look;
  const positions = new Float32Array(3 * count);
  let colors: Float32Array | undefined;
  let uvs: Float32Array | undefined;
  for (let corner = 0; corner < count; corner++) {
    const [vertex, uv] = [corners[2 * corner], corners[2 * corner + 1]];
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * corner + axis] = statements.positions.values[3 * vertex + axis];
      const color = statements.colors.values[3 * vertex + axis];
      if (color < 0) continue;
      colors ??= new Float32Array(3 * count).fill(1);
      colors[3 * corner + axis] = linearFromSrgb(color * colorScale);
    }
    if (2 * uv >= statements.uvs.length) continue;
    uvs ??= new Float32Array(2 * count);
    uvs[2 * corner] = statements.uvs.values[2 * uv] * scale[0] + offset[0];
    uvs[2 * corner + 1] = 1 - (statements.uvs.values[2 * uv + 1] * scale[1] + offset[1]);
  }
  // Exporters write an arbitrary grey or black beside a texture or vertex colours.
  const material = colors || (uvs && look.texture) ? { ...look.material, color: '#fff' } : look.material;
  return { positions, colors, uvs, material, texture: look.texture, alphaCutoff: look.alphaCutoff };
}

/** Game assets often come with no material library, and with the texture beside them as NAME_diffuse.png. */
async function withDiffuseMap(model: Model, request: ReadRequest): Promise<Model> {
  if (!model.some((part) => part.uvs && !part.colors)) return model;
  const stem = request.name.toLowerCase().replace(/\.obj$/, '');
  const names = await request.files.list('.');
  const name = names?.find((other) => other.toLowerCase().replace(/\.(png|jpe?g)$/, '') === `${stem}_diffuse`);
  if (!name) return model;
  const picture = await warnOnFailure(request, 'a texture', async () =>
    decodeTexture(await request.files.read(name), name),
  );
  return picture ? withTexture(model, picture) : model;
}
