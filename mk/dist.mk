# Packaging: generated manifests, the files that `make install` adds to the programs, the source archive and a release.
.PHONY: crds manifests dist release test-release install-for-people

crds manifests:
	deploy/generate

MANUALS := $(patsubst $(BUILD)/bin/%,$(BUILD)/man/%.1,$(PROGRAMS))
$(BUILD)/man/%.1: $(BUILD)/bin/% $(BUILD)/bin/rigger deploy/shell/manual.awk
	@mkdir -p $(@D)
	@$< --help >$@.txt
	@summary=$$($(BUILD)/bin/rigger --help | sed -n 's/^  $(patsubst rigger-%,%,$*)   *//p'); \
	awk -v name=$* -v version=$(VERSION) -v summary="$${summary:-the operator for a cluster's accelerators}" \
		-f deploy/shell/manual.awk $@.txt >$@

# The image, which has no shell and no reader, sets EXTRAS to nothing.
EXTRAS ?= install-for-people
install-extras: $(EXTRAS)

# The pages keep their folders, so that the links between them work once they are installed.
PAGES = LICENSE NOTICE $(wildcard *.md docs/*.md docs/*/*.md docs/images/*.svg) \
	$(wildcard $(patsubst %,examples/%/*,quick-start intel amd ci))
SHARE = $(DESTDIR)$(PREFIX)/share
install-for-people: $(MANUALS)
	install -D -m 644 -t "$(SHARE)/man/man1" $(MANUALS)
	for page in $(PAGES); do install -D -m 644 $$page "$(SHARE)/doc/rigger/$$page" || exit; done
	rm -rf "$(SHARE)/rigger/deploy/chart"
	find deploy/chart -type f -exec install -D -m 644 {} "$(SHARE)/rigger/{}" \;
	install -D -m 644 deploy/shell/completion.bash "$(SHARE)/bash-completion/completions/rigger"
	install -D -m 644 deploy/shell/completion.zsh "$(SHARE)/zsh/site-functions/_rigger"
	install -D -m 644 deploy/shell/completion.fish "$(SHARE)/fish/vendor_completions.d/rigger.fish"
	install -D -m 755 -t "$(DESTDIR)$(PREFIX)/bin" deploy/shell/kubectl_complete-rigger
	ln -sf rigger "$(DESTDIR)$(PREFIX)/bin/kubectl-rigger"

# The last commit, so the same commit always gives the same bytes.
ARCHIVE := rigger-$(VERSION).tar.gz
DIST ?= dist
dist:
	@mkdir -p "$(DIST)"
	git archive --prefix=rigger-$(VERSION)/ --output="$(DIST)/$(ARCHIVE)" HEAD
	cd "$(DIST)" && sha256sum $(ARCHIVE) >$(ARCHIVE).sha256

# See docs/dev/releasing.md. The variables that it names reach the script through the environment.
release:
	@deploy/release/build $(VERSION) "$(DIST)"

# Checks the files that `make release` has left in DIST.
test-release:
	@tests/lab/packages lab test release-test
	@DIST="$(DIST)" tests/run tests/release/release.bats
