import { withStorage } from "./storage.js";

export const cookie = (name) => withStorage(() => document.cookie)?.match(`(?:^|; )${name}=([^;]*)`)?.[1];
export const csrfToken = () => cookie("csrftoken") ?? "";
