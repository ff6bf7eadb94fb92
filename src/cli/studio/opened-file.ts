// The file that `isolith studio` was given. It travels as a form: `about` (JSON), `main`, and an `asset` for each of
// `about.paths`. The page cannot ask for a path, so it reads nothing but this file and what this file names.

import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import pLimit from 'p-limit';
import { attempt, IsolithError } from '../../base/errors.ts';
import { INSTALLED_GAME } from '../../document/model/read-options.ts';
import { bytesOf, filesIn, memoryFiles } from '../../formats/common/files.ts';
import type { Files } from '../../formats/common/format.ts';
import { encode } from '../../formats/load.ts';
import { isStreamed } from '../../geometry/voxel/stream/is-streamed.ts';
import { diskFiles, readBytes, writeFilesAtomically } from '../../node/files.ts';
import { hashOf } from '../../node/hash.ts';
import { findInstalledGame } from '../../node/installed-game.ts';
import { load } from '../../node/load.ts';
import { fingerprintOf, statOf } from '../../node/stat.ts';
import { canonicalPath, WriteGuard } from '../../node/write-guard.ts';

/** Saving over any other kind, such as a program or a mesh, would replace it with something less. */
const WRITABLE = ['.json', '.jsonc', '.isolith', '.vox', '.schem', '.litematic', '.nbt'];
const EMPTY_SCENE = '{\n  "version": 1,\n  "objects": []\n}\n';

interface Contents {
  readonly main: Uint8Array | string;
  readonly assets?: ReadonlyMap<string, Uint8Array>;
  readonly warnings: string[];
  /** Why a scene's text does not load. The page shows the text, to be mended there. */
  readonly fault?: object;
  /** What a voxel file holds besides its cells, as nouns. */
  readonly extras?: readonly string[];
}

interface DiskState {
  readonly revision: string;
  readonly isMissing: boolean;
  readonly isWritable: boolean;
}

/** What does not exist yet can be made. */
const isReadOnly = (path: string): boolean =>
  existsSync(path) && !attempt(() => accessSync(path, constants.W_OK) ?? true);

export class OpenedFile {
  /** Tells it from a file that was served at the same address before. */
  readonly id: string;
  readonly name: string;
  readonly #path: string;
  readonly #extension: string;
  /** The absolute paths that the last read depended on. */
  #watched = new Set<string>();
  /** Every asset that the file has named on disk. Undo can bring back one that it no longer does. */
  readonly #assets = new Set<string>();
  /** The file when it was last looked at. `print` is the fingerprint that it first had with these contents. */
  #seen?: { fingerprint: string; hash?: string; print: string };
  readonly #queue = pLimit(1);

  private constructor(path: string) {
    this.#path = resolve(path);
    this.id = hashOf(this.#path);
    this.name = basename(this.#path);
    this.#extension = extname(path).toLowerCase();
    this.#watched.add(this.#path);
  }

  /** A scene's text need not exist yet. Anything else must. */
  static async open(path: string): Promise<OpenedFile> {
    const opened = new OpenedFile(path);
    if (!opened.#isText && !existsSync(path)) await readBytes(path);
    return opened;
  }

  /** Its `revision` changes whenever the file or something that it names does. */
  get state(): DiskState {
    return this.#stateOf(new Map([...this.#watched].map((path) => [path, this.#printOf(path)])));
  }

  read(): Promise<FormData> {
    return this.#queue(async () => {
      // Taken before each read, so that a change during it shows as a new revision.
      const prints = new Map([[this.#path, this.#printOf(this.#path)]]);
      const watch = (path: string): void => {
        if (!prints.has(path)) prints.set(path, fingerprintOf(path));
      };
      const reading = this.#isText ? this.#readText(watch) : this.#readOther(watch);
      const contents = await reading.finally(() => {
        this.#watched = new Set(prints.keys());
      });
      const { main, assets = new Map(), ...notes } = contents;
      const form = new FormData();
      const facts = { name: this.name, id: this.id, isText: this.#isText };
      form.set('about', JSON.stringify({ ...facts, ...notes, ...this.#stateOf(prints), paths: [...assets.keys()] }));
      form.set('main', new Blob([main as BlobPart]));
      for (const bytes of assets.values()) form.append('asset', new Blob([bytes]));
      return form;
    });
  }

  /** Returns the new revision, or undefined if the file is no longer at `revision`. */
  write(form: FormData, revision: string | undefined): Promise<string | undefined> {
    return this.#queue(async () => {
      if (!this.#isWritable) throw new IsolithError(`Studio does not write over ${this.name}. Export a copy.`);
      const { main, uploads } = await this.#parse(form);
      const named = await this.#check(main, uploads);
      if (revision !== this.state.revision) return undefined;
      const locations = named.map((path) => this.#locate(path));
      const added = named.flatMap((path, index) => {
        const bytes = uploads.get(path);
        // Its name holds a hash of its contents.
        return bytes && !existsSync(locations[index]) ? [[locations[index], bytes] as const] : [];
      });
      const outputs = [[this.#path, main] as const, ...added];
      const guard = new WriteGuard(locations.filter((location) => existsSync(location)));
      for (const [location] of outputs) guard.check(location);
      await writeFilesAtomically(outputs);
      for (const path of named) this.#assets.add(path);
      this.#watched = new Set([this.#path, ...locations]);
      return this.state.revision;
    });
  }

  get #isText(): boolean {
    return this.#extension === '.json' || this.#extension === '.jsonc';
  }

  get #isWritable(): boolean {
    return WRITABLE.includes(this.#extension) && !statSync(this.#path, { throwIfNoEntry: false })?.isDirectory();
  }

  #locate(path: string): string {
    return path === INSTALLED_GAME ? findInstalledGame() : resolve(dirname(this.#path), path);
  }

  /** New permissions, or the same bytes written again, are no change to the scene. */
  #printOf(path: string): string {
    const fingerprint = fingerprintOf(path);
    if (path !== this.#path || !this.#isWritable || !statOf(path)?.isFile()) return fingerprint;
    if (fingerprint !== this.#seen?.fingerprint) {
      const hash = attempt(() => hashOf(readFileSync(path)));
      this.#seen = { fingerprint, hash, print: hash && hash === this.#seen?.hash ? this.#seen.print : fingerprint };
    }
    return this.#seen.print;
  }

  #stateOf(prints: ReadonlyMap<string, string>): DiskState {
    const revision = hashOf([...prints].sort().join('\n'));
    // A save makes a new file in the folder, and renames it.
    const isWritable = this.#isWritable && !isReadOnly(this.#path) && !isReadOnly(dirname(canonicalPath(this.#path)));
    return { revision, isMissing: !!prints.get(this.#path)?.startsWith('missing'), isWritable };
  }

  /** Loads `main` as this file, and returns the assets that it named. */
  async #assetsOf(main: Uint8Array, around: Files, onWarning: (message: string) => void) {
    const assets = new Map<string, Uint8Array>();
    const read = async (path: string): Promise<Uint8Array> => {
      const bytes = await around.read(path);
      assets.set(path, bytes);
      return bytes;
    };
    const { list, identify, readStart } = around;
    const scene = await load(main, { name: this.name, files: { read, list, identify, readStart }, onWarning });
    scene.worlds.find(isStreamed)?.refuse('be opened in Studio');
    scene.dispose();
    return assets;
  }

  async #readText(watch: (path: string) => void): Promise<Contents> {
    if (!existsSync(this.#path)) return { main: EMPTY_SCENE, warnings: [] };
    const main = await readBytes(this.#path);
    const warnings: string[] = [];
    try {
      const beside = filesIn(diskFiles(watch), dirname(this.#path));
      // The page gets the game's jar as a file of that name.
      const around = {
        ...beside,
        read: (path: string) => beside.read(path === INSTALLED_GAME ? this.#locate(path) : path),
      };
      const assets = await this.#assetsOf(main, around, (message) => warnings.push(message));
      for (const path of assets.keys()) this.#assets.add(path);
      return { main, assets, warnings };
    } catch (error) {
      if (!(error instanceof IsolithError)) throw error;
      return { main, warnings, fault: { ...error, message: error.message } };
    }
  }

  async #readOther(watch: (path: string) => void): Promise<Contents> {
    const warnings: string[] = [];
    const scene = await load(this.#path, { onFileRead: watch, onWarning: (message) => warnings.push(message) });
    const extras = scene.worlds.flatMap(({ sourceFile }) => sourceFile?.extras() ?? []);
    const { bytes } = await encode(scene, 'scene.isolith').finally(() => scene.dispose());
    return { main: bytes, warnings, extras };
  }

  async #parse(form: FormData): Promise<{ main: Uint8Array; uploads: Map<string, Uint8Array> }> {
    const [main, paths, blobs] = [form.get('main'), form.getAll('path').map(String), form.getAll('asset')];
    if (!(main instanceof Blob) || paths.length !== blobs.length) throw new IsolithError('The form is incomplete.');
    const stem = `${basename(this.name, extname(this.name))}.`;
    const uploads = new Map<string, Uint8Array>();
    for (const [index, path] of paths.entries()) {
      // The names that saving scene JSON gives to what it puts beside the text.
      const isBeside = path.startsWith(stem) && /^[0-9a-z]{6,}(\.isolith$|\/)/.test(path.slice(stem.length));
      if (!isBeside || !this.#isText || /(^|\/)\.\.(\/|$)|\\/.test(path)) {
        throw new IsolithError(`Cannot write ${path}: it is not one of the scene's own files.`);
      }
      uploads.set(path, await bytesOf(blobs[index]));
    }
    return { main: await bytesOf(main), uploads };
  }

  /** Refuses what would not load, and text that names a file which the next read would then give away. */
  async #check(main: Uint8Array, uploads: ReadonlyMap<string, Uint8Array>): Promise<string[]> {
    const known = [...this.#assets, ...uploads.keys()];
    const { list } = memoryFiles(Object.fromEntries(known.map((path) => [path, ''])));
    const read = async (path: string): Promise<Uint8Array> => {
      if (this.#assets.has(path)) return readBytes(this.#locate(path));
      const bytes = uploads.get(path);
      if (bytes && !existsSync(this.#locate(path))) return bytes;
      if (bytes && Buffer.compare(bytes, await readBytes(this.#locate(path))) === 0) return bytes;
      throw new IsolithError(`${path} is not one of the scene's own files. Import it in Studio, or name it on disk.`);
    };
    return [...(await this.#assetsOf(main, { read, list }, () => {})).keys()];
  }
}
