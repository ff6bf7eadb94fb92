import { Upload } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { takeTexture } from '../files/drop-texture.ts';
import { importFiles, openFiles } from '../files/open.ts';
import { droppedFiles } from '../files/pick.ts';
import { dialog, screen } from '../state/workspace.ts';
import { Notices } from '../ui/notices.tsx';
import { Editor } from './editor.tsx';
import { ExportDialog } from './export/dialog.tsx';
import { HelpDialog } from './help-dialog.tsx';
import { ShareDialog } from './share-dialog.tsx';
import { StartPage } from './start-page.tsx';

const DIALOGS = { export: ExportDialog, help: HelpDialog, share: ShareDialog };

function DropZone() {
  const [isOver, setOver] = useState(false);
  const [isImage, setImage] = useState(false);
  useEffect(() => {
    async function onDrag(event: DragEvent): Promise<void> {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      const { items } = event.dataTransfer;
      setImage(items.length === 1 && items[0].type.startsWith('image/') && screen.peek() === 'editor');
      if (event.type !== 'drop') return;
      const use = event.shiftKey && screen.peek() === 'editor' ? importFiles : openFiles;
      const files = await droppedFiles(event.dataTransfer);
      if (Object.keys(files).length === 0) return;
      if (event.shiftKey || !(await takeTexture(files, [event.clientX, event.clientY]))) use(files);
    }
    for (const name of ['dragover', 'dragleave', 'drop'] as const) addEventListener(name, onDrag, { capture: true });
  }, []);
  return isOver ? (
    <div class={`drop-zone ${isImage ? 'aimed' : ''}`}>
      <Upload />
      <strong>{isImage ? 'Drop on an object or a swatch to texture it' : 'Drop to open'}</strong>
      {screen.value === 'editor' && !isImage && <span>Hold Shift to add it to this scene</span>}
    </div>
  ) : null;
}

function close(): void {
  dialog.value = undefined;
}

export function App() {
  const Open = dialog.value && DIALOGS[dialog.value];
  return (
    <>
      {screen.value === 'start' && <StartPage />}
      {screen.value === 'editor' && <Editor />}
      {Open && <Open onClose={close} />}
      <DropZone />
      <Notices />
    </>
  );
}
