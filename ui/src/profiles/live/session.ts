// A profile's browser on the server: its stream of events, and the person's inputs on their way to it.
import { signal } from "@preact/signals";
import { asJson, Refusal, request } from "../../api/client";
import type { Arguments, Profile, View } from "../../api/types";
import { t } from "../../words/words";

export type Opening = Arguments<"live_open"> | Arguments<"live_join">;
export type LiveInput = Arguments<"live_input">["inputs"][number];
export type LivePrompt = View<"LivePrompt">;

export class LiveSession {
  readonly state = signal<View<"LiveState"> | null>(null);
  readonly notice = signal("");
  readonly cursor = signal("auto");
  onPicture?: (picture: ImageBitmap, pageWidth: number) => void;
  private readonly aborter = new AbortController();
  private id?: string;
  private unsent: LiveInput[] = [];
  private isSending = false;

  /** Resolves when the person is done, with the profile as it was saved, or to "cancelled" after `hangUp`. */
  async run(opening: Opening): Promise<Profile | null | "cancelled"> {
    const { signal } = this.aborter;
    addEventListener("pagehide", () => this.hangUp(), { signal });
    try {
      const response = await request("session" in opening ? "live/join" : "live/open", { ...asJson(opening), signal });
      for await (const event of jsonLines<View<"LiveEvent">>(response)) {
        if (event.kind === "ended") return event.profile;
        if (event.kind === "failed") throw new Refusal(event.text, 409);
        await this.receive(event);
      }
    } catch (error) {
      if (signal.aborted) return "cancelled";
      if (error instanceof Refusal) throw error;
    } finally {
      this.hangUp();
    }
    throw new Error(t("The connection to the browser was lost. The profile is as it was last saved."));
  }

  /** The server then saves the profile and closes its browser. */
  hangUp() {
    this.aborter.abort();
    this.unsent = [];
  }

  send(input: LiveInput) {
    if (this.aborter.signal.aborted) return;
    if (input.kind === "move" && this.unsent.at(-1)?.kind === "move") this.unsent.pop();
    if (input.kind === "go" || input.kind === "capture") this.notice.value = "";
    this.unsent.push(input);
    void this.flush();
  }

  /** One request at a time, so that the keys arrive in order. */
  private async flush() {
    if (this.isSending || !this.id) return;
    this.isSending = true;
    while (this.unsent.length)
      await request("live/input", asJson({ session: this.id, inputs: this.unsent.splice(0, 1000) })).catch((error) => {
        this.notice.value = error.message;
      });
    this.isSending = false;
  }

  private async receive(event: View<"LiveEvent">) {
    if (event.kind === "opened") {
      this.id = event.text;
      void this.flush();
    } else if (event.kind === "picture") {
      const bytes = Uint8Array.from(atob(event.jpeg), (each) => each.charCodeAt(0));
      const picture = await createImageBitmap(new Blob([bytes]));
      this.onPicture?.(picture, event.width);
      picture.close();
    } else if (event.kind === "state") this.state.value = event;
    else if (event.kind === "notice") this.notice.value = event.text;
    else if (event.kind === "cursor") this.cursor.value = /^[a-z-]+$/.test(event.text) ? event.text : "auto";
    else if (event.kind === "copied") navigator.clipboard.writeText(event.text).catch(() => {});
  }
}

async function* jsonLines<Line>(response: Response): AsyncGenerator<Line> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
