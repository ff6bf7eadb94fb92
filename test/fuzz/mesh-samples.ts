import { binaryStl, cubeTriangles, TEXTURED_OBJ, textStl, texturedGltf } from '../mesh/mesh-files.ts';

/** What no writer of ours makes: text STL, coloured STL, textures and polygons. */
export const meshSamples = (options) =>
  [
    { 'a.stl': textStl(cubeTriangles()) },
    { 'a.stl': binaryStl(cubeTriangles(), 'COLOR=abcd', 0x1234) },
    TEXTURED_OBJ,
    texturedGltf(),
  ].map((files) => ({
    files: Object.fromEntries(Object.entries(files).map(([path, contents]) => [path, Buffer.from(contents)])),
    options,
  }));
