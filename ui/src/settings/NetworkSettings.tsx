import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import { Button, Input, Notice } from "../parts/controls";
import { t } from "../words/words";
import { type Setting, SettingField, SettingsPanel, settingsChanges, statusOf, useForm } from "./form";

interface ProxyParts {
  address?: string;
  user?: string;
  password?: string;
}

/** The login is stored inside the proxy's address, so it can never outlive that address. */
function proxyUrl({ address = "", user = "", password = "" }: ProxyParts) {
  const login = `${encodeURIComponent(user.trim())}:${encodeURIComponent(password)}@`;
  return address.trim() && user.trim() ? address.trim().replace(/^(\w+:\/\/)?/, (scheme) => scheme + login) : address;
}

export function NetworkSettings({ settings }: { settings: Setting[] }) {
  const form = useForm(settings);
  const proxy = form.get("proxy");
  const [typed, setTyped] = useState<ProxyParts>({});
  const [url, setUrl] = useState("");
  // What was typed is forgotten once it is saved, and kept when it was refused.
  useEffect(() => void (form.isUnsaved || setTyped({})), [settingsChanges.value]);
  const parts = { address: proxy?.value ?? "", user: "", password: "", ...typed };
  const field = (part: keyof ProxyParts) => ({
    value: parts[part],
    onChange(value: string) {
      setTyped({ ...typed, [part]: value });
      form.type("proxy", proxyUrl({ ...parts, [part]: value }));
    },
  });
  return (
    <SettingsPanel
      form={form}
      test={() => call("check_setting", { name: "proxy", url: url.trim() || undefined })}
      note={t("A run that has already started keeps its route.")}
    >
      <p>{t("Sites see this computer's address unless you use a proxy. Tor's is socks5://127.0.0.1:9050.")}</p>
      <Input label={t("Address of the proxy")} hint={proxy && statusOf(proxy)} {...field("address")} />
      <div class="pair">
        <Input label={t("User name at the proxy")} required={!!parts.password} {...field("user")} />
        <Input label={t("Password at the proxy")} secret {...field("password")} />
      </div>
      <Notice>
        {proxy?.has_login && t("The proxy has a login, which is not shown. Type it again if you change the address.")}
      </Notice>
      {proxy?.origin === "stored" && (
        <div class="row">
          <Button look="small" onClick={() => form.remove("proxy")}>
            {t("Stop using this proxy")}
          </Button>
        </div>
      )}
      <Input
        label={t("A page to fetch in the test")}
        hint={t("Without one, the test only connects to the proxy, and does not try its login.")}
        placeholder="https://"
        value={url}
        onChange={setUrl}
      />
      <details>
        <summary>{t("Private hosts and DNS")}</summary>
        <div class="stack">
          <SettingField form={form} name="allow_hosts" placeholder="wiki.corp.example, 10.0.0.0/8" />
          <SettingField form={form} name="dns_server" />
        </div>
      </details>
    </SettingsPanel>
  );
}
