import { withStorage } from "./storage.js";

export const cookie = (name) => withStorage(() => document.cookie)?.match(`(?:^|; )${name}=([^;]*)`)?.[1];
export const csrfToken = () => cookie("csrftoken") ?? "";

export function setCookie(name, value) {
  withStorage(() => (document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`));
}
