// The project's tie to the file that `isolith studio` was given, and the requests that read and write that file.

import { computed, signal } from '@preact/signals';
import type { Fault } from '../state/fault.ts';
import { currentScene, ofProject } from '../state/project.ts';
import { lineageOf } from '../state/worlds.ts';
import { isApplying } from './scene-text.ts';
import { noteIn } from './storage.ts';

export interface Link {
  readonly id: string;
  readonly name: string;
  readonly isText: boolean;
  /** False for a read-only file, and for a kind that Studio does not write. */
  readonly isWritable: boolean;
  /** Whether the file does not exist yet. */
  readonly isMissing: boolean;
  /** The state of the disk that the project's changes start from. */
  readonly revision: string;
  /** The assets that came from the disk. */
  readonly paths: readonly string[];
  /** That of the world which came from a voxel file at that revision, and so carries whatever else the file holds. */
  readonly lineage?: object;
}

export interface DiskState {
  readonly revision: string;
  readonly isMissing: boolean;
  readonly isWritable: boolean;
}

export interface DiskFile extends Link, DiskState {
  /** Scene JSON, or any other kind of file as `.isolith`. */
  readonly main: Blob;
  readonly assets: Readonly<Record<string, Blob>>;
  readonly warnings: readonly string[];
  /** Why the scene JSON does not load. */
  readonly fault?: Fault;
  /** What a voxel file holds besides its cells, as nouns. */
  readonly extras?: readonly string[];
}

export const isServedWithFile = document.documentElement.hasAttribute('data-has-file');

export const link = signal<Link | undefined>(undefined);
const sceneRevision = ofProject(({ scene }) => scene.revision);
/** The scene's revision at the last save or reload. `isWhole` is false if the format left something out. */
export const saved = signal<{ readonly revision: string; readonly isWhole: boolean } | undefined>(undefined);
export const isEdited = computed(() => sceneRevision.value !== saved.value?.revision || isApplying.value);
export const hasUnsavedChanges = computed(() => link.value !== undefined && (isEdited.value || !saved.value?.isWhole));
/** Why the file is not what the project was read from or saved as. */
export const diskTrouble = signal<'changed' | 'missing' | 'unreachable' | undefined>(undefined);

export function lineageAt(index: number): object | undefined {
  const world = currentScene().worlds[index];
  return world && lineageOf(world);
}

/** Which of the scene's worlds came from the file, or -1. */
export const modelIndexOf = ({ lineage }: Pick<Link, 'lineage'>): number =>
  currentScene().worlds.findIndex((world) => lineageOf(world) === lineage);

const CHANGED_ON_DISK = 412;

const serverKey = noteIn('localStorage', 'isolith-key');

/**
 * Moves the server's key out of the address, which may be shared, to where reloads and other tabs find it. Gives
 * whether there was one.
 */
export function keepKey(): boolean {
  const address = new URL(location.href);
  const key = address.searchParams.get('key');
  const kept = key ?? serverKey.read() ?? history.state?.key;
  serverKey.write(kept);
  address.searchParams.delete('key');
  // The history's state outlives a reload where storage is blocked.
  history.replaceState({ ...history.state, key: kept }, '', address);
  return key !== null;
}

/** With `own`, a server that has any other file refuses. */
async function request(path: string, own: Link | undefined, init: RequestInit = {}): Promise<Response> {
  const authorization = `Bearer ${serverKey.read()}`;
  const headers = { ...init.headers, authorization, ...(own && { 'isolith-file': own.id }) };
  const response = await fetch(`api/${path}`, { ...init, headers }).catch(() => {
    throw new Error('The Studio server does not answer. Start `isolith studio` again.');
  });
  if (!response.ok && response.status !== CHANGED_ON_DISK) throw new Error(await response.text());
  return response;
}

export const fetchState = async (own: Link): Promise<DiskState> => (await request('revision', own)).json();

export async function fetchFile(abort: AbortSignal, own?: Link): Promise<DiskFile> {
  const form = await (await request('file', own, { signal: abort })).formData();
  const about = JSON.parse(form.get('about') as string);
  const assets = form.getAll('asset').map((blob, index) => [about.paths[index], blob]);
  return { ...about, main: form.get('main'), assets: Object.fromEntries(assets) };
}

/** Returns the file's new revision, or undefined if it is no longer at `revision`. */
export async function putFile(
  own: Link,
  { main, assets }: { main: Blob; assets: readonly [string, Blob][] },
  revision: string,
): Promise<string | undefined> {
  const body = new FormData();
  body.set('main', main);
  for (const [path, blob] of assets) {
    body.append('path', path);
    body.append('asset', blob);
  }
  const response = await request('file', own, { method: 'PUT', body, headers: { 'if-match': revision } });
  return response.ok ? (await response.json()).revision : undefined;
}
