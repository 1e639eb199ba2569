export function FileView() {
  return <h1>Grade a file</h1>;
}
