declare module '*?task' {
  /** The module and all that it imports, as a script for a `WorkerPool`. */
  const script: string;
  export default script;
}
