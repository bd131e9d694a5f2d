//! Just enough of a browser to sign in and to fetch pages.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ureq::http::Response;
use ureq::{Agent, Body};

#[derive(Clone)]
pub struct Browser {
    agent: Agent,
    site: String,
    cookie: String,
}

impl Browser {
    pub fn sign_in(site: &str, account: &str, password: &str) -> Result<Browser> {
        let agent = Agent::config_builder().max_redirects(0).proxy(None).build().into();
        let mut browser = Browser { agent, site: site.into(), cookie: String::new() };
        let page = browser.get("/sign-in")?;
        let token = page.split_once("name=\"form\" value=\"").and_then(|(_, rest)| rest.split('"').next());
        let fields = [("account", account), ("password", password), ("form", token.context("no form")?)];
        let request = browser.agent.post(format!("{site}/sign-in")).header("cookie", &browser.cookie);
        browser.keep_cookie(&request.send_form(fields)?)?;
        Ok(browser)
    }

    fn keep_cookie(&mut self, response: &Response<Body>) -> Result<()> {
        if let Some(cookie) = response.headers().get("set-cookie") {
            self.cookie = cookie.to_str()?.split(';').next().unwrap_or_default().into();
        }
        Ok(())
    }

    fn get(&mut self, path: &str) -> Result<String> {
        let request = self.agent.get(format!("{}{path}", self.site)).header("cookie", &self.cookie);
        let mut response = request.call().with_context(|| format!("cannot get {path}"))?;
        ensure!(response.status() == 200, "{path} is answered with {}", response.status());
        self.keep_cookie(&response)?;
        Ok(response.body_mut().read_to_string()?)
    }

    /// Returns how long the whole page takes to arrive.
    pub fn time(&mut self, path: &str) -> Result<Duration> {
        let started = Instant::now();
        self.get(path).map(|_| started.elapsed())
    }
}
