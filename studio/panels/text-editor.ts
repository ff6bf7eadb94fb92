// CodeMirror, kept in step with the scene. It is loaded when the JSON pane first opens.
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { javascriptLanguage } from '@codemirror/lang-javascript';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Annotation, EditorState, Transaction } from '@codemirror/state';
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { effect, untracked } from '@preact/signals';
import { applyText, sceneText, unfinished } from '../files/scene-text.ts';
import { shown } from '../state/project.ts';

const TYPING_MILLISECONDS = 200;
/** The text follows a large scene less eagerly: it waits this many times as long as the last update took. */
const PATIENCE = 5;

const fromScene = Annotation.define<boolean>();

const colors = HighlightStyle.define([
  { tag: tags.string, color: '#9fd1ff' },
  { tag: [tags.number, tags.bool, tags.null], color: '#ffc27a' },
  { tag: tags.comment, color: '#8fa583', fontStyle: 'italic' },
]);

/** The smallest one replacement that turns one text into the other, which keeps the cursor and the scroll in place. */
function difference(old: string, next: string) {
  let [from, tail] = [0, 0];
  while (from < old.length && old[from] === next[from]) from++;
  while (tail < Math.min(old.length, next.length) - from && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: next.slice(from, next.length - tail) };
}

/** Returns a function that closes it. */
export function openTextEditor(parent: HTMLElement): () => void {
  let typing: ReturnType<typeof setTimeout> | undefined;
  let following: ReturnType<typeof setTimeout> | undefined;
  let [wait, session, newline] = [0, {}, '\n'];

  function apply(): void {
    if (typing === undefined) return;
    clearTimeout(typing);
    typing = undefined;
    applyText(editor.state.doc.toString().replaceAll('\n', newline), session);
  }

  const extensions = [
    lineNumbers(),
    lintGutter(),
    history(),
    drawSelection(),
    highlightActiveLine(),
    bracketMatching(),
    indentOnInput(),
    // JSON with comments is a JavaScript expression.
    javascriptLanguage.configure({ top: 'SingleExpression' }),
    syntaxHighlighting(colors),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
    EditorView.lineWrapping,
    EditorState.tabSize.of(2),
    EditorView.theme({}, { dark: true }),
    EditorView.contentAttributes.of({ 'aria-label': 'Scene JSON' }),
    EditorView.domEventHandlers({
      blur() {
        apply();
        session = {};
      },
    }),
    EditorView.updateListener.of(({ docChanged, transactions }) => {
      if (!docChanged || transactions.some((transaction) => transaction.annotation(fromScene))) return;
      clearTimeout(typing);
      typing = setTimeout(apply, TYPING_MILLISECONDS);
    }),
  ];
  const editor = new EditorView({ parent, extensions });

  function follow(): void {
    following = undefined;
    if (typing !== undefined) return;
    const [start, fault, old] = [performance.now(), unfinished.peek(), editor.state.doc.toString()];
    const given = fault?.text ?? sceneText();
    newline = given.includes('\r\n') ? '\r\n' : '\n';
    const text = given.replace(/\r\n?/g, '\n');
    if (text !== old)
      editor.dispatch({
        changes: difference(old, text),
        annotations: [fromScene.of(true), Transaction.addToHistory.of(false)],
      });
    const { doc } = editor.state;
    const { line = 1, column = 1, length = 0 } = fault?.location ?? {};
    const from = Math.min(doc.line(Math.min(line, doc.lines)).from + column - 1, doc.length);
    const diagnostics = fault
      ? [{ from, to: Math.min(from + length, doc.length), severity: 'error' as const, message: fault.message }]
      : [];
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
    wait = PATIENCE * (performance.now() - start);
  }

  untracked(follow);
  const stop = effect(() => {
    shown.value;
    unfinished.value;
    following ??= setTimeout(follow, wait);
  });
  return () => {
    apply();
    stop();
    clearTimeout(following);
    editor.destroy();
  };
}
