// Importing this defines <isolith-viewer>. The engine is fetched only when a viewer has something to show.
import { IsolithViewer } from './element.ts';

export type { ViewerEventMap } from './element.ts';
export { IsolithViewer };

// A server that renders the page has no elements.
if (globalThis.customElements && !customElements.get('isolith-viewer')) {
  customElements.define('isolith-viewer', IsolithViewer);
}

declare global {
  interface HTMLElementTagNameMap {
    'isolith-viewer': IsolithViewer;
  }
}
