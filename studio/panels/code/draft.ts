// A function as the code pane has it. Text that is sound goes to the scene, and other text waits here.
import { batch, signal } from '@preact/signals';
import { loadAssets, type NodeHandle, Scene, SceneError, type SceneNode, withValue } from 'isolith';
import { isEndlessFault, UNIT_BOUNDS } from '../../files/load-bundle.ts';
import { codeOnItsWay } from '../../files/scene-text.ts';
import { faultyCodeAt, setFaultyCode } from '../../state/faulty-code.ts';
import { messageOf } from '../../state/notices.ts';
import { currentScene, edit, untilFreeToEdit } from '../../state/project.ts';
import { FUNCTION_STARTERS } from '../../state/starters.ts';
import { valueAt } from '../../state/subject.ts';
import type { TypedCode } from '../../state/writing.ts';
import {
  type Language,
  languageOf,
  type Place,
  type Shelf,
  shelve,
  textOf,
  type Written,
  withText,
  withWantedParameters,
} from './functions.ts';

export interface Fault {
  readonly message: string;
  readonly location?: { readonly line: number; readonly column: number };
  readonly remedy?: { readonly label: string; run(): void };
}

/** Without the compiler that loading attached, so that loading checks it anew. */
function asInFile(node: SceneNode): SceneNode {
  const plain = <Data extends object>(data: Data) => Object.fromEntries(Object.entries(data)) as Data;
  return { ...plain(node), modifiers: node.modifiers?.map(plain) };
}

export class Draft {
  static readonly #all = new WeakMap<NodeHandle, Map<string, Draft>>();
  /** Text that is not in the scene, since it is on its way or has a fault. */
  readonly typed = signal<TypedCode | undefined>(undefined);
  readonly fault = signal<Fault | undefined>(undefined);
  readonly warning = signal<string | undefined>(undefined);
  /** All that is typed until the editor is left is one step of the history. */
  session = {};
  readonly #shelf: Shelf = new Map();
  readonly #textIn: Partial<Record<Language, string>> = {};

  private constructor(
    readonly handle: NodeHandle,
    readonly place: Place,
  ) {
    this.typed.value = faultyCodeAt(handle, `${place}`)?.typed;
    if (this.typed.peek()) queueMicrotask(() => this.apply());
  }

  /** It lasts while other objects are selected. */
  static of(handle: NodeHandle, place: Place): Draft {
    const drafts = Draft.#all.get(handle) ?? new Map<string, Draft>();
    const draft = drafts.get(`${place}`) ?? new Draft(handle, place);
    Draft.#all.set(handle, drafts.set(`${place}`, draft));
    return draft;
  }

  get written(): Written {
    return (valueAt(this.handle.node, this.place) ?? { type: 'warp' }) as Written;
  }

  /** What the pane shows. */
  get shown(): TypedCode {
    return this.typed.value ?? { language: languageOf(this.written), text: textOf(this.written) };
  }

  type(text: string): void {
    this.typed.value = { ...this.shown, text };
  }

  /** Neither language is translated. Each keeps its last text, or starts with an example. */
  chooseLanguage(language: Language): void {
    const kind = this.written.type === 'warp' ? 'warp' : 'custom';
    this.#textIn[this.shown.language] = this.shown.text;
    this.typed.value = { language, text: this.#textIn[language] ?? FUNCTION_STARTERS[kind][language] };
    this.session = {};
    this.apply();
  }

  discard(): void {
    batch(() => {
      this.typed.value = this.fault.value = undefined;
      setFaultyCode(this.handle, `${this.place}`, undefined);
    });
  }

  /** `keys` are more changes to the function. */
  apply(keys: object = {}): void {
    const applied = this.#apply(keys).finally(() => codeOnItsWay.delete(applied));
    codeOnItsWay.add(applied);
  }

  async #apply(keys: object): Promise<void> {
    const [typed, scene, { handle, session }] = [this.typed.peek(), currentScene(), this];
    const isWanted = (): boolean => this.typed.peek() === typed && scene === currentScene() && !!scene.find(handle);
    if (!typed || !isWanted()) return;
    try {
      const warning = await this.#tryLoading(this.#nodeWith(typed, keys));
      await untilFreeToEdit();
      if (!isWanted()) return;
      const node = this.#nodeWith(typed, keys);
      batch(() => {
        const isSame = JSON.stringify(node) === JSON.stringify(handle.node);
        if (!isSame) edit('Edit the code', () => scene.replace(handle, node), session);
        this.warning.value = warning;
        this.discard();
      });
    } catch (error) {
      if (!isWanted()) return;
      this.fault.value = this.#faultOf(error);
      setFaultyCode(handle, `${this.place}`, typed);
    }
  }

  #nodeWith({ language, text }: TypedCode, keys: object): SceneNode {
    const { node } = this.handle;
    const changed = { ...withText(this.written, language, text), ...keys };
    if (Array.isArray(changed.formula) && changed.formula.length !== 3) {
      throw new Error('A warp takes three formulas, one on each line: for x, y and z.');
    }
    const { written, animate } = withWantedParameters(changed, this.place, node.animate, this.#shelf);
    return { ...withValue(node, this.place, written), animate };
  }

  /** An edit takes some functions that a file may not hold, such as an endless one. Gives any warning about this one. */
  async #tryLoading(node: SceneNode): Promise<string | undefined> {
    const [trial, path] = [new Scene(currentScene().document), this.handle.path ?? []];
    // A warning tells which shape it is about by its name.
    const [name, warnings] = ['the shape in the code pane', [] as string[]];
    trial.replace(path, { ...asInFile(node), name });
    await loadAssets(trial, { onWarning: (message) => warnings.push(message) });
    const own = warnings.find((message) => message.includes(name));
    return own && 'It has no end that can be found, so it is cut to a cube of side 2. Bounds sets another box.';
  }

  #faultOf(error: unknown): Fault {
    if (!(error instanceof SceneError)) return { message: messageOf(error) };
    const { reason, line, column } = error.codeFault ?? { reason: error.reason, line: 1, column: 1 };
    const isOwnLine = this.written.type === 'warp' && error.path.at(-2) === 'formula';
    const location = error.codeFault && { line: isOwnLine ? Number(error.path.at(-1)) + 1 : line, column };
    const [, name, guess = ''] = /^"parameters" has no value for "(.+?)"\. (Did you mean.*)?/.exec(reason) ?? [];
    if (name) {
      const run = (): void => {
        shelve(this.#shelf, name);
        this.apply();
      };
      return {
        message: `“${name}” has no value. ${guess}`,
        location,
        remedy: { label: `Add a slider for ${name}`, run },
      };
    }
    if (!isEndlessFault(error)) return { message: reason, location };
    return {
      message: 'This solid has no end that can be found. Cut it off, or intersect it with a shape.',
      remedy: { label: 'Cut it off at ±1', run: () => this.apply({ bounds: UNIT_BOUNDS }) },
    };
  }
}
