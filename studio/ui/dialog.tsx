import { X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './controls.tsx';

interface DialogProps {
  readonly title: string;
  readonly class?: string;
  readonly footer?: ComponentChildren;
  readonly children: ComponentChildren;
  onClose(): void;
}

export function Dialog({ title, class: kind, footer, children, onClose }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it before it is removed gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={kind} aria-label={title} onCancel={onClose}>
      <header>
        <h2>{title}</h2>
        <Button icon={X} label="Close" onClick={onClose} />
      </header>
      <div class="dialog-body">{children}</div>
      {footer && <footer>{footer}</footer>}
    </dialog>
  );
}
