import { isWithin } from "../../util/recorded-paths";

/** From the project's folder, or from `~` for what is in one of the user's hidden folders. All have slashes. */
export function shownPath(path: string, { project, home }: { project: string; home: string }): string {
  if (path === project) return ".";
  if (isWithin(project, path)) return path.slice(project.length + 1);
  if (path.startsWith(`${home}/.`)) return `~${path.slice(home.length)}`;
  const [from, to] = [project.split("/"), path.split("/")];
  const shared = from.findIndex((name, index) => name !== to[index]);
  return shared < 2 ? path : [...from.slice(shared).fill(".."), ...to.slice(shared)].join("/");
}
